//! The commands and their flags.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use super::values::{amount, code, column, days, event, growth, money, one_of, pair, percent, zone};
use crate::choice::Choice;
use crate::design::examples::{Blank, Example};
use crate::search::Pick;
use crate::time::{Minute, Span, Zone, parse_instant};
use crate::workload::Shape;
use crate::workload::import::{DateOrder, Decimal};

/// See what an autoscale policy will do before it is deployed.
///
/// POLICY is a file, a folder, - for standard input, or a link. Exit status: 0 done; 1 an error finding (check, export), or an
/// expectation that fails or is untested; 2 unreadable input or wrong usage.
#[derive(Parser)]
#[command(name = "scalewright", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find a policy from the traffic and what must hold
    Design(Design),
    /// Report what is wrong with policies, in files or in whole folders
    Check(Check),
    /// Compare two files or two checkouts on one load
    Diff(Diff),
    /// List what is in force when
    Schedule(Schedule),
    /// Play a policy against a load
    Simulate(Simulate),
    /// Search for a safer, a balanced and a cheapest policy
    Tune(Tune),
    /// Hold the model against what production really did, and fit its assumptions
    Calibrate(Calibrate),
    /// Print a script that collects every setting of a subscription or a region, and only reads
    Collect {
        #[arg(value_parser = one_of::<crate::estate::Cloud>())]
        cloud: crate::estate::Cloud,
    },
    /// Judge every setting in archives, replies and repositories, in one table
    Survey(Survey),
    /// Write a policy in a form that can be deployed
    Export(Export),
    /// Print a link that opens a policy in the page
    Link(Link),
    /// Print an example's policy and load as a design file. Unlike in the page, one that teaches a fault has no expectation
    Example {
        #[arg(value_parser = one_of::<Example>())]
        name: Example,
    },
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    #[cfg(feature = "benchmark")]
    Benchmark,
}

#[derive(Args, Clone, Default)]
pub struct Common {
    /// Give a parameter or a variable a value. It wins over the files
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = pair, global = true)]
    pub values: Vec<(String, String)>,
    /// Take values from a parameters, .tfvars or .bicepparam file. A later one wins
    #[arg(long, value_name = "FILE", global = true)]
    pub parameters: Vec<PathBuf>,
    /// Choose among several settings or groups. They are numbered from 1
    #[arg(long, value_name = "NAME_OR_NUMBER", global = true)]
    pub setting: Option<String>,
    /// The present time, for expiry and for where a sample load starts
    #[arg(long, value_name = "TIME", value_parser = parse_instant, global = true)]
    pub now: Option<Minute>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Style {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum RunStyle {
    Text,
    Json,
    Csv,
    Markdown,
    Html,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum CheckStyle {
    Text,
    Json,
    Sarif,
    Github,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum DiffStyle {
    Text,
    Json,
    Markdown,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum SurveyStyle {
    Text,
    Json,
    Csv,
    Html,
}

#[derive(Args)]
pub struct Page {
    /// Where the page is hosted, for links
    #[arg(long, value_name = "URL", default_value = "http://localhost:8080/")]
    pub base: String,
}

#[derive(Args)]
pub struct Diff {
    pub old: String,
    pub new: String,
    #[command(flatten)]
    pub load: Load,
    /// Fail if something that changed could not be read
    #[arg(long, value_parser = ["unread"])]
    pub deny: Option<String>,
    #[arg(long, default_value = "text")]
    pub format: DiffStyle,
    /// Where the page is hosted. Without it there are no links
    #[arg(long, value_name = "URL", default_value = "", hide_default_value = true)]
    pub base: String,
}

#[derive(Args)]
pub struct Check {
    #[arg(value_name = "POLICY", required = true)]
    pub policies: Vec<String>,
    /// Fail on this code, on every warning, or on anything that could not be read
    #[arg(long, value_name = "warnings|unread|CODE", value_parser = |text: &str| if text == "warnings" { Ok(text.to_owned()) } else { code(text) })]
    pub deny: Vec<String>,
    /// Leave out findings with this code
    #[arg(long, value_name = "CODE", value_parser = code)]
    pub allow: Vec<String>,
    #[arg(long, default_value = "text")]
    pub format: CheckStyle,
}

#[derive(Args)]
pub struct Schedule {
    pub policy: String,
    /// A time with no offset is UTC
    #[arg(long, value_name = "TIME", value_parser = parse_instant)]
    pub from: Minute,
    #[arg(long, value_name = "N", value_parser = days)]
    pub days: i64,
    /// The clock for text output: an IANA or Windows name, or an offset
    #[arg(long, value_parser = zone, default_value = "UTC", allow_hyphen_values = true)]
    pub zone: Zone,
    #[arg(long, default_value = "text")]
    pub format: Style,
}

#[derive(Args)]
pub struct Load {
    /// Recorded metrics (a table, a workbook, or a reply of Azure Monitor or CloudMonitor), or a table of hours by weekdays
    #[arg(long, value_name = "FILE", conflicts_with = "load")]
    pub metrics: Option<PathBuf>,
    /// A shape of traffic
    #[arg(long, value_name = "PRESET", value_parser = one_of::<Shape>())]
    pub load: Option<Shape>,
    /// Play every metric as it is, whatever the capacity
    #[arg(long, conflicts_with_all = ["recorded_at", "unit_serves"])]
    pub replay: bool,
    /// The capacity at which the metrics were recorded: a number, or the name of a column
    #[arg(long, value_name = "N", requires = "metrics", conflicts_with = "unit_serves")]
    pub recorded_at: Option<String>,
    /// How much traffic one unit serves, in the traffic's own terms. For a queue, messages a minute
    #[arg(long, value_name = "AMOUNT")]
    pub unit_serves: Option<f64>,
    /// The size of the resource, such as P1v3, "P1v3 Windows" or Standard_D2s_v5, if its files do not say
    #[arg(long, value_name = "NAME")]
    pub sku: Option<String>,
    /// The traffic waits in a queue, even if no rule watches one
    #[arg(long)]
    pub queue: bool,
    /// Feed a metric from this column, or with =traffic the traffic itself. A number counts the file's columns from 1
    #[arg(long, value_name = "NAME_OR_NUMBER=METRIC", requires = "metrics", value_parser = column)]
    pub column: Vec<(String, String)>,
    /// The sheet of a workbook, if not the first visible one that holds a series
    #[arg(long, value_name = "NAME", requires = "metrics")]
    pub sheet: Option<String>,
    /// The column that holds the times. Repeat it for a clock beside a date, or for tables side by side
    #[arg(long, value_name = "NAME_OR_NUMBER", requires = "metrics")]
    pub time_column: Vec<String>,
    /// The clock of recorded times that have no offset. By default, the one that the heading names, or UTC
    #[arg(long, value_name = "ZONE", value_parser = zone, allow_hyphen_values = true)]
    pub metrics_zone: Option<Zone>,
    /// The decimal mark, for numbers such as 1.520
    #[arg(long, value_name = "MARK", value_parser = one_of::<Decimal>())]
    pub decimal: Option<Decimal>,
    /// For dates such as 03/02/2027
    #[arg(long, value_parser = one_of::<DateOrder>())]
    pub date_order: Option<DateOrder>,
    /// Let the load grow by this much a year, compounding from its start
    #[arg(long, value_name = "PERCENT_A_YEAR", value_parser = growth, allow_hyphen_values = true)]
    pub growth: Option<f64>,
    /// Multiply the load from START until END. A time with no offset is UTC
    #[arg(long, value_name = "START/END=FACTOR", value_parser = event)]
    pub event: Vec<(Span, f64)>,
    /// Take the load, assumptions, scenarios and expectations from a design file
    #[arg(long, value_name = "DESIGN_FILE")]
    pub with: Option<PathBuf>,
    /// The capacity before the first minute
    #[arg(long, value_name = "N")]
    pub initial: Option<u32>,
    /// When the run starts. A recording is moved by whole weeks to the first start at or after it
    #[arg(long, value_name = "TIME", value_parser = parse_instant)]
    pub from: Option<Minute>,
    /// How long the run lasts. A recording is cut to it
    #[arg(long, value_name = "N", value_parser = days)]
    pub days: Option<i64>,
    /// Change an assumption, such as metric-lag=10. Durations are in minutes
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    pub assume: Vec<(String, String)>,
}

#[derive(Args)]
pub struct Simulate {
    pub policy: String,
    #[command(flatten)]
    pub load: Load,
    #[arg(long, default_value = "text")]
    pub format: RunStyle,
    /// For html and markdown: a reader's clock, on which the schedules are shown too
    #[arg(long, value_parser = zone, allow_hyphen_values = true)]
    pub zone: Vec<Zone>,
    /// For html and markdown: the policy to compare with
    #[arg(long, value_name = "POLICY")]
    pub baseline: Option<String>,
    #[command(flatten)]
    pub page: Page,
}

#[derive(Args)]
pub struct Design {
    /// What is scaled
    #[arg(long = "for", value_name = "RESOURCE", value_parser = PossibleValuesParser::new(["service-bus", "app-service", "scale-set", "alibaba"]).try_map(|text| Blank::parse(&text)))]
    pub scaled: Blank,
    /// The resource's name, or for Azure its id
    #[arg(long)]
    pub name: Option<String>,
    /// Of a Service Bus namespace
    #[arg(long, value_name = "N", value_parser = PossibleValuesParser::new(["1", "2", "4"]).try_map(|text| text.parse::<i64>()))]
    pub partitions: Option<i64>,
    /// For --queue on Azure: the queue's resource id, or NAMESPACE/QUEUE
    #[arg(long, value_name = "QUEUE")]
    pub queue_name: Option<String>,
    #[command(flatten)]
    pub load: Load,
    /// The traffic at its quietest, for --load. Without --unit-serves it is in units
    #[arg(long, value_name = "AMOUNT", conflicts_with = "metrics", requires = "peak", value_parser = amount)]
    pub low: Option<f64>,
    /// The traffic at its busiest, for --load
    #[arg(long, value_name = "AMOUNT", conflicts_with = "metrics", value_parser = amount)]
    pub peak: Option<f64>,
    /// The most overloaded minutes in the whole run. By default 0
    #[arg(long, value_name = "MINUTES")]
    pub max_overload: Option<u32>,
    /// The longest that a message may wait. It implies --queue
    #[arg(long, value_name = "MINUTES", value_parser = amount)]
    pub max_wait: Option<f64>,
    /// The most that an ordinary month may cost
    #[arg(long, value_name = "A_MONTH", value_parser = money)]
    pub budget: Option<f64>,
    /// The growth at which overload and wait must still hold. By default 25
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    pub headroom: Option<f64>,
    /// The fewest units at any time
    #[arg(long, value_name = "N")]
    pub floor: Option<u32>,
    /// The clock of the traffic's working day, and of the schedules
    #[arg(long, value_parser = zone, allow_hyphen_values = true)]
    pub zone: Option<Zone>,
    #[arg(long, default_value = "text")]
    pub format: Style,
    /// Save the design. The file must be new, empty or a design
    #[arg(long, value_name = "DESIGN_FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Tune {
    pub policy: String,
    #[command(flatten)]
    pub load: Load,
    /// The most overloaded minutes to allow. By default, what is expected, or else no more than now
    #[arg(long, value_name = "MINUTES")]
    pub goal: Option<usize>,
    /// The pick that is recommended, and that --out saves
    #[arg(long, default_value = "balanced", value_parser = one_of::<Pick>())]
    pub pick: Pick,
    /// Let every pick lower a minimum or a maximum, and not only the cheapest
    #[arg(long)]
    pub allow_lower: bool,
    /// Leave every field of this name alone, such as maximum
    #[arg(long, value_name = "FIELD")]
    pub lock: Vec<String>,
    #[arg(long, default_value = "text")]
    pub format: Style,
    /// Save the recommended design. The file must be new, empty or a design
    #[arg(long, value_name = "DESIGN_FILE")]
    pub out: Option<PathBuf>,
    /// Put the whole text of the files into that design, secrets included
    #[arg(long, requires = "out")]
    pub keep_files: bool,
}

#[derive(Args)]
pub struct Calibrate {
    pub policy: String,
    #[command(flatten)]
    pub load: Load,
    /// The cloud's log of actions. Without one, a capacity column of the metrics is the history
    #[arg(long, value_name = "FILE")]
    pub history: Vec<PathBuf>,
    #[arg(long, default_value = "text")]
    pub format: Style,
    /// Save the design with its history and the fitted assumptions. The file must be new, empty or a design
    #[arg(long, value_name = "DESIGN_FILE")]
    pub out: Option<PathBuf>,
    /// Put the whole text of the files into that design, secrets included
    #[arg(long, requires = "out")]
    pub keep_files: bool,
}

#[derive(Args)]
pub struct Survey {
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Give the table at once, without searching for better policies
    #[arg(long)]
    pub no_savings: bool,
    #[arg(long, default_value = "text")]
    pub format: SurveyStyle,
}

#[derive(Args)]
pub struct Export {
    pub policy: String,
    /// For a patch: further designs from the same files
    #[arg(value_name = "POLICY")]
    pub others: Vec<String>,
    /// Let an edit change the other environments and resources that share its text
    #[arg(long)]
    pub shared: bool,
    /// Put the whole text of the files into a design file, secrets included
    #[arg(long)]
    pub keep_files: bool,
    /// Declare the Service Bus namespace too, in a new deployment
    #[arg(long)]
    pub create_target: bool,
    /// Add alerts for the maximum, a failed scale action and throttling, in a new deployment
    #[arg(long)]
    pub with_alerts: bool,
    /// arm is the opened template if there is one, and otherwise a new one
    #[arg(long, value_parser = PossibleValuesParser::new(["arm"].into_iter().chain(crate::export::Format::ALL.iter().map(|format| format.wire()))))]
    pub to: String,
}

#[derive(Args)]
pub struct Link {
    pub policy: String,
    #[command(flatten)]
    pub page: Page,
    /// Include webhooks, whose addresses often hold secrets
    #[arg(long)]
    pub with_webhooks: bool,
}
