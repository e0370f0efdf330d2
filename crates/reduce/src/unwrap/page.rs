//! The room that is left in the unit square, and the outlines that take it, both as spans along rows.

use glam::Vec2;
use tangentry_bake::extent_within;

/// From `start` to `end` along one row.
#[derive(Clone, Copy)]
struct Span {
    row: usize,
    start: f32,
    end: f32,
}

impl Span {
    /// Takes in another span if they touch, and returns whether they did.
    fn join(&mut self, other: Self) -> bool {
        let touches = other.row == self.row && other.start <= self.end && self.start <= other.end;
        if touches {
            self.start = self.start.min(other.start);
            self.end = self.end.max(other.end);
        }
        touches
    }
}

/// What an island covers with its margin, when the corner of the box round that is at the origin.
pub(super) struct Outline {
    /// The longest first, as that is the likeliest not to fit.
    spans: Vec<Span>,
    rows: usize,
    /// What was added to the island's points to put it there.
    pub offset: Vec2,
}

pub(super) struct Page {
    /// For each row, the start and end of its free spans, from left to right.
    free: Vec<Vec<[f32; 2]>>,
    /// For each row, the length of the longest of those.
    longest: Vec<f32>,
    /// Kept free round each island.
    margin: f32,
}

impl Page {
    pub fn new(rows: usize, margin: f32) -> Self {
        Self {
            free: vec![vec![[0.0, 1.0]]; rows],
            longest: vec![1.0; rows],
            margin,
        }
    }

    pub fn row_height(&self) -> f32 {
        1.0 / self.free.len() as f32
    }

    /// The outline of some triangles, unless it is larger than the page.
    pub fn outline(&self, triangles: &[[Vec2; 3]]) -> Option<Outline> {
        let points = || triangles.as_flattened().iter().copied();
        let offset = self.margin - points().fold(Vec2::INFINITY, Vec2::min);
        let size = points().fold(Vec2::NEG_INFINITY, Vec2::max) + offset + self.margin;
        if !size.cmplt(Vec2::ONE).all() {
            return None;
        }
        let height = self.row_height();
        let mut spans = Vec::<Span>::new();
        // For each row, its latest span, which the next one often joins.
        let mut latest: Vec<Option<usize>> = vec![None; (size.y / height) as usize + 2];
        for triangle in triangles {
            let corners = triangle.map(|corner| corner + offset);
            let [a, b, c] = corners;
            let first = ((a.y.min(b.y).min(c.y) - self.margin) / height) as usize;
            let last = ((a.y.max(b.y).max(c.y) + self.margin) / height) as usize;
            for (row, latest) in (first..=last).zip(&mut latest[first..]) {
                let band = [
                    row as f32 * height - self.margin,
                    (row + 1) as f32 * height + self.margin,
                ];
                let [start, end] = extent_within(corners, band);
                if start > end {
                    continue;
                }
                let span = Span {
                    row,
                    start: start - self.margin,
                    end: end + self.margin,
                };
                if !latest.is_some_and(|index| spans[index].join(span)) {
                    *latest = Some(spans.len());
                    spans.push(span);
                }
            }
        }
        spans.sort_unstable_by(|a, b| a.row.cmp(&b.row).then(a.start.total_cmp(&b.start)));
        spans.dedup_by(|next, merged| merged.join(*next));
        let rows = spans.last()?.row + 1;
        spans.sort_by(|a, b| (b.end - b.start).total_cmp(&(a.end - a.start)));
        Some(Outline { spans, rows, offset })
    }

    /// The first place where an outline fits, as a row and an x, from `first_row` on.
    pub fn find(&self, outline: &Outline, first_row: usize) -> Option<(usize, f32)> {
        let last_row = self.free.len().checked_sub(outline.rows)?;
        let has_room = |&row: &usize| {
            let is_short_enough = |span: &Span| span.end - span.start <= self.longest[row + span.row];
            outline.spans.iter().all(is_short_enough)
        };
        (first_row..=last_row)
            .filter(has_room)
            .find_map(|row| Some((row, self.find_in_row(outline, row)?)))
    }

    /// Slides the outline to the right until no span has to move it further.
    fn find_in_row(&self, outline: &Outline, row: usize) -> Option<f32> {
        let mut x = 0.0_f32;
        let mut settled = 0;
        for span in outline.spans.iter().cycle() {
            let length = span.end - span.start;
            let holds_it = |&&[start, end]: &&[f32; 2]| end >= x + span.end && end - start >= length;
            let &[start, _] = self.free[row + span.row].iter().find(holds_it)?;
            if start - span.start > x {
                x = start - span.start;
                settled = 0;
            }
            settled += 1;
            if settled == outline.spans.len() {
                break;
            }
        }
        Some(x)
    }

    /// Takes the room of an outline at a place that [`Page::find`] gave.
    pub fn occupy(&mut self, outline: &Outline, (row, x): (usize, f32)) {
        for span in &outline.spans {
            let free = &mut self.free[row + span.row];
            let middle = x + span.start.midpoint(span.end);
            if let Some(index) = free.iter().position(|&[start, end]| start <= middle && middle <= end) {
                let [start, end] = free[index];
                let rest = [[start, x + span.start], [x + span.end, end]];
                free.splice(
                    index..=index,
                    rest.into_iter().filter(|[start, end]| end - start > 2.0 * self.margin),
                );
                self.longest[row + span.row] = free.iter().map(|[start, end]| end - start).fold(0.0, f32::max);
            }
        }
    }
}

impl Outline {
    pub fn rows(&self) -> usize {
        self.rows
    }
}
