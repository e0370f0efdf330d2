//! What the window calls options and their values.

use tangentry_io::options::Spelling;
use tangentry_maps::Target;

/// Messages name the controls as the window does.
pub const SPELLING: Spelling = Spelling::Labels(&[
    ("anchor", "Sky follows"),
    ("blinn-phong", "Blinn-Phong"),
    ("channel", "Height from"),
    ("color", "Colour"),
    ("color-texture", "Colour textures"),
    ("deferred", "Deferred lighting"),
    ("depth", "Height depth"),
    ("detail", "Detail map"),
    ("detail-from", "Detail's green"),
    ("detail-strength", "Its strength"),
    ("detail-tile", "Its repeats"),
    ("directx", "DirectX"),
    ("engine", "Draw as"),
    ("environment", "Sky"),
    ("error", "Surface error"),
    ("fine", "Fine detail"),
    ("flipped", "Flipped channel"),
    ("format", "Compression"),
    ("fov", "Field of view"),
    ("from", "Input's green"),
    ("front", "Front distance"),
    ("id", "ID"),
    ("id-by", "ID colours by"),
    ("intensity", "Sky brightness"),
    ("large", "Large shapes"),
    ("light-values", "Light is"),
    ("lighting-space", "Lighting space"),
    ("lods", "Further LODs"),
    ("maps", "Other maps"),
    ("match", "Match parts by"),
    ("medium", "Medium detail"),
    ("metallic-roughness", "Packed"),
    ("mips", "Mipmaps"),
    ("normal-map", "Normal map"),
    ("normal-mapping", "Normal maps"),
    ("opengl", "OpenGL"),
    ("ortho", "Orthographic"),
    ("pass", "Show"),
    ("pbr", "Physically based"),
    ("rear", "Rear distance"),
    ("rebuild-z", "Rebuild Z"),
    ("root", "Allow the folder"),
    ("rotation", "Sky rotation"),
    ("seamless", "Make seamless"),
    ("shading-cycle", "T key shadings"),
    ("size", "Map size"),
    ("target", "Engine"),
    ("textures", "Locate the folder"),
    ("tone-map", "Tone mapping"),
    ("triangulated", "Triangulated copy"),
    ("udim", "UDIM tiles"),
    ("undo-srgb", "Undo sRGB"),
    ("uv", "UV"),
    ("uv-set", "UV set"),
    ("versus", "Second engine"),
    ("zstd", "Zstandard"),
]);

/// The words for an option, or for one of its values, by its name on the command line.
pub fn label(name: &str) -> String {
    match name.parse::<Target>() {
        Ok(engine) => engine.profile().name.into(),
        Err(_) => SPELLING.name(name),
    }
}

/// The commands that advice names, each with the part of the window that does the same.
const CONTROLS: [(&str, &str); 4] = [
    ("`tangentry fix`", "“Save the fix”"),
    ("`tangentry check`", "the Findings tab"),
    ("`tangentry map convert`", "the Make tab"),
    ("`map convert`", "the Make tab"),
];

/// Advice that names the window's controls where it has one for a command.
pub fn in_window_terms(advice: &str) -> String {
    let mut advice = advice.to_owned();
    for (command, control) in CONTROLS {
        advice = advice.replace(command, control);
    }
    advice
}
