//! Every threshold of the evidence from pixels, with what set it. "Real maps" are model-labelled maps from
//! public projects; docs/accuracy.md has the figures.

use std::ops::Range;

// The curl of a set of blocks. A margin is how much less curl one reading leaves than another, from -1 to 1.

/// The squared change of slope below which a block hardly votes: that of a few 8-bit steps.
pub const QUIET_ENERGY: f32 = 6e-4;
/// The standard errors by which a reading must lead. A map has 20 strata, each a chance of a false lead.
pub const MIN_Z_SCORE: f64 = 4.0;
/// The least margin between the two directions of green. Planks and grids repeat one accident of rounding in every
/// block, which gives a high z-score but a margin below this.
pub const MIN_GREEN_MARGIN: f64 = 0.04;
/// The least margin for exchanged axes. Real maps in which they are not exchanged stay below it.
pub const MIN_SWAP_MARGIN: f64 = 0.2;
/// The margin asked for where all the relief runs one way and every block agrees. None reaches it, since a JPEG can
/// turn fine ribs round.
pub const RIBBED_GREEN_MARGIN: f64 = 1.4;
/// The same for exchanged axes, which planks do show.
pub const RIBBED_SWAP_MARGIN: f64 = 0.7;
/// On a surface, the two directions of green differ about as much as the two exchanged readings do. A smaller gap is
/// crosstalk from a JPEG that mixed red and green.
pub const CROSSTALK_RATIO: f64 = 0.15;
/// The fraction of all curl below which two readings are not told apart. On a grid both leave next to none.
pub const CURL_FLOOR: f64 = 0.05;

// The verdict on a whole map. Energies are mean squared changes of slope.

/// The ratio of energy between one class of boldness and the next: about three times the angle.
pub const BOLDNESS_STEP: f32 = 8.0;
/// The fraction of the relief's energy that must show a reading. In real maps, fainter grain that disagreed with bold
/// straight grooves held under 1%.
pub const MIN_SHOWN_FRACTION: f64 = 0.02;
/// How many times the energy of its mirror image a reading needs, to be called the map's.
pub const DOMINANCE: f64 = 6.0;
/// The z-score that exchanged axes need. They are rare, and brushed metal comes near it by chance.
pub const SWAP_Z_SCORE: f64 = 6.0;
/// The z-score, and the margin over every other reading, from which a stratum is a layer of its own. The streaks
/// that padding leaves in real atlases stay below the margin.
pub const LAYER_Z_SCORE: f64 = 8.0;
/// See [`LAYER_Z_SCORE`].
pub const LAYER_MARGIN: f64 = 0.3;
/// The degrees of relief below which a part that disagrees is not mentioned, where it lies: one 8-bit step.
pub const MIN_MIXED_ANGLE: f32 = 0.45;
/// The margin from which one block shows a direction of green by itself.
pub const BLOCK_MARGIN: f32 = 0.55;
/// The fraction of a block's energy that must bear on that.
pub const BLOCK_EVIDENCE: f32 = 0.15;
/// How nearly all its slopes must change in one direction, from 0 to 1, for it to be a streak. At 0.97, a real trim
/// sheet that holds both conventions is missed.
pub const STREAK_COHERENCE: f32 = 0.99;
/// The fraction of the energy of such blocks that the rarer direction must have, for two kinds of feature to be
/// interleaved. The borders of islands give right atlases up to 10%.
pub const INTERLEAVED_FRACTION: f64 = 0.2;
/// The fewest blocks that show that.
pub const MIN_INTERLEAVED_BLOCKS: u32 = 48;
/// The fewest blocks, each among others of its kind, that show a patch: about 80 by 80 texels at each of three scales.
pub const MIN_PATCH_BLOCKS: u32 = 64;
/// The least ratio of those to the blocks of the other direction.
pub const MIN_PATCH_FRACTION: f32 = 0.02;
/// The z-score against every other reading from which more of the map is not read.
pub const SETTLED_Z_SCORE: f64 = 10.0;
/// The margin from which a scale plainly shows a reading. Real bakes under grain of the other convention stay below it.
pub const PLAIN_MARGIN: f64 = 0.15;
/// The confidence that reports give a verdict on green. It is one figure for all maps, and is not calibrated.
pub const VERDICT_RELIABILITY: f32 = 0.98;
/// The fit below which red and green are no slopes.
pub const NO_SURFACE: f32 = 0.25;

// The corners of a relief, where the whole shows nothing. Real maps with panels, tiles and padding streaks set these.

/// How nearly all the slopes of a block may change in one direction, from 0 to 1, for it to hold a corner.
pub const MAX_CORNER_COHERENCE: f32 = 0.75;
/// The fraction of a block's energy below which its curl hardly votes.
pub const CORNER_CURL_FLOOR: f32 = 0.2;
/// The least vote that counts. A grid repeats a smaller accident of rounding at each crossing.
pub const MIN_CORNER_VOTE: f32 = 0.1;
/// The standard errors by which the clearest scale must lead.
pub const CORNER_Z_SCORE: f32 = 3.5;
/// The same where hardly any corner disagrees: five corners or more.
pub const UNANIMOUS_Z_SCORE: f32 = 2.1;
/// The fraction of all votes by which that takes a lead.
pub const UNANIMOUS_AGREEMENT: f32 = 0.9;
/// The same with the votes weighed by their energy.
pub const UNANIMOUS_BOLD_AGREEMENT: f32 = 0.7;
/// The z-score from which corners that oppose the rest of the relief leave it without a reading.
pub const OPPOSING_CORNER_Z_SCORE: f32 = 10.0;
/// How far the relief may run along a diagonal, from 0 to 1. A JPEG makes false corners of slanted ribs.
pub const MAX_SLANT: f64 = 0.15;
/// The standard errors by which the corners of one zone must oppose the rest of the map, to be a patch.
pub const ZONE_Z_SCORE: f32 = 4.5;
/// The standard errors from which another scale's dissent leaves no verdict.
pub const CORNER_VETO_Z_SCORE: f32 = 2.0;
/// The fraction of that scale's votes by which it must lead.
pub const CORNER_AGREEMENT: f32 = 0.4;
/// The same with the votes of all scales weighed by their energy, so that grain cannot outvote a bake.
pub const BOLD_CORNER_AGREEMENT: f32 = 0.2;
/// The least lead over exchanged axes, as a fraction of that over the other green. A JPEG's crosstalk has none.
pub const CORNER_CROSSTALK_RATIO: f32 = 0.3;

// What kind of image it is. Components run from -1 to 1.

/// A median error of length that compression can explain.
pub const UNIT_ERROR: f32 = 0.04;
/// The same for a narrow range of colours, which lies near the unit sphere by chance more often.
pub const PLAIN_UNIT_ERROR: f32 = 0.01;
/// The length of the mean vector above which colours are of a narrow range.
pub const NARROW_RANGE: f32 = 0.9;
/// How far from zero the mean x and y of slopes may lie.
pub const OFF_CENTRE: f32 = 0.2;
/// The z below which a vector points into the surface by more than noise.
pub const BELOW_SURFACE: f32 = -0.1;
/// The fraction of such vectors from which a map is steep, or in object space.
pub const MANY_BELOW: f32 = 0.05;
/// The least mean z of a tangent-space map.
pub const MIN_MEAN_Z: f32 = 0.4;
/// The fraction of its zones in which a steep tangent-space map faces out on average. A map in object space turns
/// with its mesh.
pub const ZONES_FACING_OUT: f32 = 0.8;
/// The correlation of red and green above which they are two tints of one shade, as in a photograph.
pub const PHOTO_CORRELATION: f32 = 0.6;
/// The squared leans at which the ways to store z differ by more than compression: from 14 to 77 degrees.
pub const TELLING_LEAN: Range<f32> = 0.06..0.95;
/// The fewest such vectors that show how it is stored.
pub const MIN_TILTED: usize = 8;
/// How many times further than a unit vector's z falls from 1 where it is stored from 0 to 1.
pub const ZERO_TO_ONE_FALL: Range<f32> = 1.6..2.4;
/// The fraction of the tilted vectors that must fall so. Real JPEGs reach it, and maps that were only shrunk half.
pub const ZERO_TO_ONE_FRACTION: f32 = 0.75;
/// The same factor where z is exact but for compression.
pub const EXACT_FALL: Range<f32> = 0.75..1.3;
/// The fraction of the tilted vectors that fall so even in a JPEG of a bake.
pub const EXACT_FRACTION: f32 = 0.15;
/// How far the median red and green must both be from zero for flat to lean, besides a quarter of their spread:
/// five 8-bit steps. Right real maps stay within three.
pub const MIN_BIAS: f32 = 0.04;
/// The fraction of the texels that shows a part of such a map to be right. Real tiling maps that lean
/// stay below it.
pub const RIGHT_FLAT_FRACTION: f32 = 0.05;
