//! Keyword arguments as the library's options, and those options as keywords.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyMapping, PyTuple};
use tangentry_io::options::{Field, Options, Spelling, Value};
use tangentry_io::{Context, Limits, Overwrite};

use crate::batch::batch_cache;
use crate::errors::raised;
use crate::running::{ThreadOptions, detached};

/// A job's own options, and those that every job takes.
type AllOptions<T> = (T, (ThreadOptions, (Limits, Overwrite)));

/// Runs a job with the options and in the context that the keywords state. A keyword that is `None` is left out.
pub fn with_options<T: Options + Send, R: Send>(
    keywords: &Bound<PyDict>,
    job: impl FnOnce(T, &Context) -> anyhow::Result<R> + Send,
) -> PyResult<R> {
    let mut all = AllOptions::<T>::default();
    let refused = |error| raised(tangentry_jobs::Error::Option(error));
    for (keyword, object) in keywords.iter().filter(|(_, object)| !object.is_none()) {
        let keyword: String = keyword.extract()?;
        all.set(
            &keyword.trim_end_matches('_').replace('_', "-"),
            &value(&keyword, &object)?,
        )
        .map_err(refused)?;
    }
    all.check().map_err(refused)?;
    let (options, (ThreadOptions { threads }, (limits, overwrite))) = all;
    let cache = batch_cache();
    detached(keywords.py(), threads, |progress| {
        job(
            options,
            &Context {
                limits,
                overwrite,
                progress: progress.clone(),
                ..Context::default()
            }
            .with_cache(cache),
        )
    })
}

fn value(keyword: &str, object: &Bound<PyAny>) -> PyResult<Value> {
    let scalar = |object: &Bound<PyAny>| scalar(keyword, object);
    if let Ok(mapping) = object.cast::<PyMapping>() {
        let pair = |item: Bound<PyAny>| value(keyword, &item);
        return mapping
            .items()?
            .iter()
            .map(pair)
            .collect::<PyResult<_>>()
            .map(Value::List);
    }
    let is_text = object.extract::<PathBuf>().is_ok() || object.is_instance_of::<PyBytes>();
    match object.try_iter() {
        Ok(items) if !is_text => items
            .map(|item| scalar(&item?))
            .collect::<PyResult<_>>()
            .map(Value::List),
        _ => scalar(object),
    }
}

fn scalar(keyword: &str, object: &Bound<PyAny>) -> PyResult<Value> {
    if let Ok(on) = object.extract() {
        Ok(Value::Bool(on))
    } else if let Ok(text) = object.extract::<PathBuf>() {
        Ok(Value::Text(text.into()))
    } else if object.is_instance_of::<PyInt>() {
        // A float would round the largest.
        Ok(object.to_string().into())
    } else if let (Ok(number), Err(_)) = (object.extract(), object.len()) {
        Ok(Value::Number(number))
    } else {
        let found = object.get_type().name()?;
        Err(PyTypeError::new_err(format!(
            "{keyword} takes paths, words or numbers, not {found}"
        )))
    }
}

/// The package's view of one option.
#[derive(IntoPyObject)]
pub struct Keyword<'py> {
    name: String,
    default: Bound<'py, PyAny>,
    help: String,
    choices: Vec<&'static str>,
}

/// Every keyword of a job with options `T`.
pub fn keywords_of<T: Options>(py: Python<'_>) -> PyResult<Vec<Keyword<'_>>> {
    let keyword = |field: Field| {
        let declaration = field.declaration;
        let meaning = declaration.by_default.map(|meaning| format!(" [default: {meaning}]"));
        Ok(Keyword {
            name: Spelling::Keywords.name(&declaration.name()),
            default: object(py, field.get())?,
            help: format!("{}{}", declaration.help(), meaning.unwrap_or_default()),
            choices: field.form.choices.to_vec(),
        })
    };
    AllOptions::<T>::default().fields().into_iter().map(keyword).collect()
}

fn object(py: Python<'_>, value: Value) -> PyResult<Bound<'_, PyAny>> {
    match value {
        Value::None => Ok(py.None().into_bound(py)),
        Value::Bool(on) => on.into_bound_py_any(py),
        Value::Number(number) if number.fract() == 0.0 => (number as i64).into_bound_py_any(py),
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::List(items) => {
            let items = items
                .into_iter()
                .map(|item| object(py, item))
                .collect::<PyResult<Vec<_>>>()?;
            Ok(PyTuple::new(py, items)?.into_any())
        }
    }
}
