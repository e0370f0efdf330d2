//! Why a repair that a check offers cannot be made where the file lies.

use std::path::PathBuf;

use tangentry_check::{Code, convention};
use tangentry_maps::Green;

/// Why a repair that a check offers cannot be made where the file lies.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum Obstacle {
    #[error("it is excluded")]
    Excluded,
    #[error("it lies outside the folders that were named, where other models may use it; name its folder too")]
    Outside,
    #[error("the repair is a setting of the engine's project; change it there")]
    InEngine,
    #[error("a material of its project uses it as a colour; {OWN_COPY}")]
    UsedAsColor,
    #[error("its model has it in another encoding too, which engines prefer and which would stay wrong; {OWN_COPY}")]
    OtherEncoding,
    #[error("the copy inside its model would not suit the new tangents; {OWN_COPY}")]
    Extracted,
    #[error("it holds heights, which normals would replace; {OWN_COPY}")]
    Heights,
    #[error("{0} uses it too, and needs another repair or none; {OWN_COPY}")]
    UsersDisagree(PathBuf),
    #[error("the materials that use it need different repairs; {OWN_COPY}")]
    MaterialsDisagree,
    #[error("{0} uses it as another kind of texture; {OWN_COPY}")]
    OtherUse(PathBuf),
    #[error("{0} seems to use it too, and could not be judged")]
    UnjudgedUser(PathBuf),
    #[error("{0} flips its green on import, so the repair would be undone there; {OWN_COPY}")]
    ImportSettings(String),
    #[error("its name says {}, which would no longer be true; {OWN_COPY}", convention(*.0))]
    Name(Green),
    #[error("the repair changes the model's own file, which only glTF allows in place; fix the model into a .glb")]
    UnwritableModel,
    #[error("fixing into another file leaves its import settings as they are; fix it in place, or its folder")]
    SettingsStay,
    #[error("in the file's own encoding the result would have the fault {0}; fix it into a .png")]
    EncodingSpoils(Code),
    #[error("{0}")]
    Failed(String),
}

const OWN_COPY: &str = "for a repaired copy, fix this one file and name an output";

impl Obstacle {
    pub fn from_error(error: impl std::error::Error) -> Self {
        Self::Failed(error.to_string())
    }
}
