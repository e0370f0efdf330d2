//! A batch's findings as one self-contained page.
//!
//! `pictures` draws each fault, through a `window` on the `spot` where it shows most. `text` writes the markup.

mod pictures;
mod spot;
mod text;
mod window;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use tangentry_check::{Code, Finding, Report, Severity};
use tangentry_io::Context;
use tangentry_io::batch::in_order;

use crate::Error;
use crate::check::subject::CheckJob;
use crate::check::summary::Summary;

/// The most files that a page lists, so that a batch of any size fits in memory and in a browser.
const MAX_LISTED: usize = 1000;
/// The most findings of one code that get pictures, which take about 200 kB for each.
const MAX_ILLUSTRATED: usize = 25;

/// The worst first, and otherwise in the batch's order.
type Rank = (Reverse<[usize; 4]>, usize);

/// How often one kind of fault occurs in a batch. An accepted finding counts only as such.
#[derive(Debug, Default)]
struct Tally {
    errors: usize,
    warnings: usize,
    accepted: usize,
    fixable: usize,
    files: usize,
}

/// Gathers reports for an HTML page.
#[derive(Debug, Default)]
pub struct Page {
    summary: Summary,
    tallies: BTreeMap<Code, Tally>,
    worst: BTreeMap<Rank, Report>,
}

fn is_fault(finding: &Finding) -> bool {
    finding.severity > Severity::Note
}

impl Page {
    /// Adds the next file's report.
    pub fn add(&mut self, mut report: Report) {
        self.summary.add(&report);
        let mut seen = HashSet::new();
        for finding in report.findings.iter().filter(|finding| is_fault(finding)) {
            let tally = self.tallies.entry(finding.code).or_default();
            match finding.severity {
                _ if finding.accepted => tally.accepted += 1,
                Severity::Error => tally.errors += 1,
                _ => tally.warnings += 1,
            }
            tally.fixable += usize::from(finding.fixable);
            tally.files += usize::from(seen.insert(finding.code));
        }
        report.shrink();
        let was_examined = report.find(Code::NoNormalMap).is_none();
        let weight = [
            report.count(Severity::Error),
            report.count(Severity::Warning),
            seen.len(),
            usize::from(was_examined),
        ];
        self.worst.insert((Reverse(weight), self.summary.files), report);
        if self.worst.len() > MAX_LISTED {
            self.worst.pop_last();
        }
    }

    /// The page. The worst files are opened again, with the options that they were checked with, and drawn.
    pub fn to_html(&self, job: &CheckJob, context: &Context) -> Result<String, Error> {
        let mut counts = HashMap::<Code, usize>::new();
        let mut is_chosen = |finding: &Finding| {
            if !is_fault(finding) || finding.accepted || finding.place.image.is_none() {
                return false;
            }
            let count = counts.entry(finding.code).or_default();
            *count += 1;
            *count <= MAX_ILLUSTRATED
        };
        let mut tasks = Vec::new();
        for report in self.worst.values() {
            let chosen: Vec<_> = report.findings.iter().map(&mut is_chosen).collect();
            tasks.push((report, chosen));
        }

        context.progress.begin("drawing", tasks.len() as u64)?;
        let item_context = context.for_item();
        let draw = |&&(report, ref chosen): &&(&Report, Vec<bool>)| pictures::of(report, chosen, job, &item_context);
        let mut figures = Vec::new();
        in_order(
            tasks.iter(),
            draw,
            |_| true,
            &context.progress,
            |next| figures.push(next),
        )?;
        let is_abridged = counts.values().any(|&count| count > MAX_ILLUSTRATED);
        Ok(text::page(self, &figures, is_abridged))
    }
}
