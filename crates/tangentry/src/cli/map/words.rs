//! The results of the `map` subcommands, in words.

use tangentry_jobs::map::{Basis, MapInfo, MapReport, describe};
use tangentry_maps::evidence::Kind;
use tangentry_maps::{BitDepth, Green, Packing};

use crate::cli::lines::Lines;

pub fn report(report: &MapReport, metres_wide: Option<f32>) -> String {
    let [width, height] = report.size;
    let mut facts = vec![format!("{width}x{height}")];
    facts.push(match report.encoding {
        Some(encoding) => encoding.to_string(),
        None => bits(report.bits).into(),
    });
    if report.levels > 1 {
        facts.push(format!("{} levels", report.levels));
    }
    facts.extend(conventions(report));
    match report.edges {
        Some([across, down]) if across == down => facts.push(format!("edges {across}")),
        Some([across, down]) => facts.push(format!("edges {across} across and {down} down")),
        None => {}
    }
    if let Some(depth) = report.depth {
        let width = metres_wide.unwrap_or(1.0);
        facts.push(format!(
            "restore the normals with --width {width} --depth {}",
            depth * width
        ));
    }
    if report.estimated {
        facts.push("an estimate that takes dark for deep".into());
    }
    let verb = if report.written { "wrote" } else { "would write" };
    format!("{verb} {}: {}", report.output.display(), facts.join(", "))
}

/// Which way green pointed in the input, and which way it points in the result.
fn conventions(report: &MapReport) -> Option<String> {
    let Some(from) = report.from else {
        return report.to.map(|to| to.to_string());
    };
    let was = format!("{} ({})", from.green, basis(from.basis));
    Some(match report.to {
        Some(to) if to != from.green => format!("{was} to {to}"),
        Some(_) => format!("stays {was}"),
        None => format!("read as {was}"),
    })
}

pub fn info(info: &MapInfo) -> Lines {
    let channels = ["grey", "grey and alpha", "RGB", "RGBA"][info.channels - 1];
    let mut stored = Vec::from_iter(info.format.map(|format| format.to_string()));
    stored.push(
        info.encoding
            .clone()
            .unwrap_or_else(|| format!("{} {channels}", bits(info.bits))),
    );
    if info.levels > 1 {
        stored.push(format!("{} levels", info.levels));
    }
    let survey = &info.survey;
    let mut lines = vec![
        ("size", format!("{}x{}", info.width, info.height)),
        ("stored as", stored.join(", ")),
        ("holds", describe(survey.kind).into()),
    ];
    if survey.is_normal_map() {
        let alpha = if survey.alpha_holds_data {
            "; other data in alpha"
        } else {
            ""
        };
        lines.push(("packing", format!("{}{alpha}", packing(survey.packing))));
    }
    if survey.kind == Kind::Tangent {
        let known = info.green.zip(info.basis).map(|(green, by)| {
            let way = if green == Green::Up { "up" } else { "down" };
            format!("{green}: green points {way} ({})", basis(by))
        });
        lines.push((
            "convention",
            known.unwrap_or("unknown: neither the pixels nor the name tell".into()),
        ));
        lines.push(("mean tilt", format!("{:.1} degrees", survey.mean_tilt)));
    }
    let tiles = match info.tiles {
        [true, true] => "yes",
        [true, false] => "across only",
        [false, true] => "down only",
        [false, false] => "no",
    };
    lines.push(("tiles", tiles.into()));
    let lines = lines.into_iter().map(|(label, value)| format!("  {label:<11} {value}"));
    std::iter::once(info.path.display().to_string()).chain(lines).collect()
}

fn bits(depth: BitDepth) -> &'static str {
    match depth {
        BitDepth::U8 => "8-bit",
        BitDepth::U16 => "16-bit",
        BitDepth::F32 => "float",
    }
}

fn basis(basis: Basis) -> &'static str {
    match basis {
        Basis::Stated => "as stated",
        Basis::Pixels => "by its pixels",
        Basis::Name => "by its name",
        Basis::Assumed => "assumed",
    }
}

fn packing(packing: Packing) -> &'static str {
    match packing {
        Packing::Rgb => "x, y and z in red, green and blue",
        Packing::Signed => "x, y and z in red, green and blue, from -1 to 1",
        Packing::TwoChannel => "x and y in red and green; no z",
        Packing::PackedBlue => "x and y in red and green; other data in blue",
        Packing::Dxt5nm => "x in alpha and y in green (DXT5nm)",
        Packing::GreyAlpha => "x in grey and y in alpha",
    }
}
