//! The scripts that collect an estate. Each cloud has its own calls, and both share the way in which those are made.

use super::Cloud;

pub fn script(cloud: Cloud) -> String {
    let own = match cloud {
        Cloud::Azure => include_str!("../azure/collect.sh").to_owned(),
        Cloud::Alibaba => crate::alibaba::collector(),
    };
    own.replace("# @SHARED@\n", include_str!("collect.sh"))
}
