//! Lets ufbx inflate a file's arrays on rayon's threads.

#![allow(unsafe_code, reason = "ufbx takes a thread pool only as C callbacks")]

use std::ffi::c_void;

use rayon::prelude::*;

pub fn options() -> ufbx::ThreadOpts {
    let pool = ufbx::RawThreadPool {
        run_fn: Some(run),
        wait_fn: Some(wait),
        ..Default::default()
    };
    ufbx::ThreadOpts {
        // SAFETY: `run` has run each task once before it returns, so `wait` has nothing left to wait for.
        pool: ufbx::ThreadPool::Raw(unsafe { ufbx::Unsafe::new(pool) }),
        ..Default::default()
    }
}

extern "C" fn run(_user: *mut c_void, context: ufbx::ThreadPoolContext, _group: u32, first: u32, count: u32) {
    (0..count).into_par_iter().with_max_len(1).for_each(|offset| {
        // SAFETY: ufbx has just asked for these tasks, which it allows on any thread and in any order.
        unsafe { ufbx::thread_pool_run_task(context, first.wrapping_add(offset)) }
    });
}

extern "C" fn wait(_user: *mut c_void, _context: ufbx::ThreadPoolContext, _group: u32, _end: u32) {}
