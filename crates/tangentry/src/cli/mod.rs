//! The command line. Each subcommand's module parses its flags, calls one library job and words the result.

mod bake;

mod check;
mod completions;
mod console;
mod demo;
mod fix;
mod flags;
mod heap;
mod lines;
mod map;
mod reduce;
mod render;
mod tangents;
#[cfg(feature = "viewer")]
mod view;
mod wildcards;

use std::ffi::OsString;

use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};
use tangentry_io::options::Spelling;
use tangentry_io::{Limits, memory};

use console::{Console, Status};
use flags::Flags;

/// See, check, fix and make normal maps.
#[derive(Parser)]
#[command(name = "tangentry", version, max_term_width = 110, mut_args = for_every_subcommand)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
struct Common {
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print errors and requested results only
    #[arg(long, short)]
    quiet: bool,
    /// Print results as JSON, one object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: Flags<Limits>,
}

/// The limits are seldom needed, so only the long help shows them.
fn for_every_subcommand(flag: Arg) -> Arg {
    let is_limit = flag.get_id().as_str().starts_with("max-");
    flag.global(true).hide_short_help(is_limit)
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "viewer")]
    View(Box<view::Args>),

    Render(Box<render::Args>),
    Check(Box<check::Args>),
    Fix(Box<fix::Args>),
    Bake(Box<bake::Args>),
    Reduce(Box<reduce::Args>),
    Demo(demo::Args),
    Map(Box<map::Args>),
    Tangents(tangents::Args),
    Completions(completions::Args),
}

/// Runs the command with these arguments, the program's name first, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let callers_spelling = Spelling::Flags.adopt();
    let status = parse_and_run(arguments);
    callers_spelling.adopt();
    status
}

fn parse_and_run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let arguments = wildcards::expanded(arguments.into_iter().map(Into::into).collect(), Cli::command);
    let cli = match parse(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let console = Console::new(false, false, Limits::default());
            console.check_written(error.print());
            return if console.has_failed() {
                Status::Failed as u8
            } else {
                error.exit_code() as u8
            };
        }
    };
    let console = Console::new(cli.common.json, cli.common.quiet, cli.common.limits.0);
    let status = run_command(cli, &console).unwrap_or_else(|error| {
        console.error(error);
        Status::Failed
    });
    if console.has_failed() {
        Status::Failed as u8
    } else {
        status as u8
    }
}

/// As `Cli::try_parse_from`, but a value that its option refuses is shown with the subcommand's usage.
fn parse(arguments: Vec<OsString>) -> Result<Cli, clap::Error> {
    let mut command = Cli::command();
    let matches = command.try_get_matches_from_mut(arguments)?;
    Cli::from_arg_matches(&matches).map_err(|error| {
        let (mut command, mut matches) = (&mut command, &matches);
        while let Some((name, inner)) = matches.subcommand() {
            command = command.find_subcommand_mut(name).expect("it has been matched");
            matches = inner;
        }
        error.format(command)
    })
}

fn run_command(cli: Cli, console: &Console) -> anyhow::Result<Status> {
    if let Some(threads) = memory::affordable_threads(cli.common.threads.map(usize::from)) {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    }
    heap::prefer_huge_pages();
    match cli.command {
        Some(Command::Completions(args)) => completions::run(args, Cli::command(), console),
        Some(Command::Check(args)) => check::run(*args, console),
        Some(Command::Fix(args)) => fix::run(*args, console),
        Some(Command::Bake(args)) => bake::run(*args, console),
        Some(Command::Reduce(args)) => reduce::run(*args, console),
        Some(Command::Demo(args)) => demo::run(args, console),
        Some(Command::Map(args)) => map::run(*args, console),
        Some(Command::Render(args)) => render::run(*args, console),
        Some(Command::Tangents(args)) => tangents::run(args, console),
        #[cfg(feature = "viewer")]
        Some(Command::View(args)) => view::run(*args, console),
        #[cfg(feature = "viewer")]
        None => view::gallery(console),
        #[cfg(not(feature = "viewer"))]
        None => render::gallery("this build has no viewer", console),
    }
}
