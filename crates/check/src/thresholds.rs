//! Every threshold of the judgement, with what set it. Those of the pixels alone are in `tangentry_maps::evidence`.
//! docs/accuracy.md describes the real files and the planted faults. Angles are in degrees.

/// How clearly some votes must lead.
#[derive(Clone, Copy)]
pub struct Lead {
    /// Standard errors from a draw.
    pub z_score: f32,
    /// How many times those in favour outweigh those against.
    pub ratio: f32,
}

// What can be seen. Real maps that were labelled faint from their renders stay below the first two.

/// The mean angle by which a fault must move the normals to be an error.
pub const VISIBLE_MEAN_ANGLE: f32 = 2.0;
/// Or the angle by which it must move a hundredth of them.
pub const VISIBLE_PEAK_ANGLE: f32 = 10.0;
/// The angle by which it must move one in 500 to be a warning: a few rivets, seen from near.
pub const VISIBLE_DETAIL_ANGLE: f32 = 15.0;
/// The relief of the lesser convention in a mixed map from which that is an error. A flip doubles it.
pub const VISIBLE_MIXED_ANGLE: f32 = 2.5;
/// That from which a patch of it is a warning. The borders and streaks of right atlases stay below it.
pub const NOTABLE_PATCH_ANGLE: f32 = 1.0;
/// The mean tilt below which a part of a map is as good as flat.
pub const VISIBLE_TILT: f32 = 1.5;
/// The least fraction of the surface that is reported. Below it lie the slivers that fold over in most layouts.
pub const MIN_SURFACE_FRACTION: f32 = 0.005;
/// The mean angle within which a repair counts as undoing its fault.
pub const RESTORED_ANGLE: f32 = 1.0;

// What an image is.

/// The curl's fit from which an image that nothing else vouches for is a normal map. Real colour textures that show
/// a reading at all stay below it.
pub const IDENTIFYING_FIT: f32 = 0.7;
/// The correlation of red and green from which they are one shade in two tints.
pub const TINT_CORRELATION: f32 = 0.9;
/// The spread that this needs. The noise of a JPEG is as correlated, but fainter.
pub const TINT_SPREAD: f32 = 0.012;

// How a map is stored.

/// A median error of length that no compression explains.
pub const LENGTH_ERROR: f32 = 0.05;
/// One that is worth repairing. Real maps with blue left at 255, or sharpened, stay below it.
pub const GROSS_LENGTH_ERROR: f32 = 0.15;
/// The length that a tenth of a shrunk map's vectors keep, where its relief is smooth.
pub const WHOLE_LENGTH: f32 = 0.9;
/// The mean x and y from which wrong lengths come of another fault.
pub const LOPSIDED_MEAN: f32 = 0.4;
/// The mean angle from which data in blue is an error for a reader of z. Real maps whose z is only short stay under 10.
pub const MISREAD_ANGLE: f32 = 20.0;
/// The difference between two channels, or two texels, that compression can explain.
pub const SAME_VALUE: f32 = 0.04;
/// The mean cosine between texels and the mesh's normals above which a map is in the mesh's object space.
pub const OBJECT_SPACE_COSINE: f32 = 0.8;
/// How much better it must fit so than as a tangent-space map, or than on other axes.
pub const OBJECT_SPACE_LEAD: f32 = 0.1;
/// The variance of x and y from which they alone can show object space. A whole ball's normals have two thirds.
pub const OBJECT_SPACE_VARIANCE: f32 = 0.1;
/// The fraction of it that the mesh's normals may leave unexplained. The five real maps that set it stay below.
pub const OBJECT_SPACE_RESIDUAL: f32 = 0.25;

// Whether a map was made for its mesh.

/// The layers of triangles from which a map is taken to tile. Mirroring and repeated parts give an atlas a few.
pub const TILING_LAYERS: f32 = 4.0;
/// The layers below which each texel lies at one place.
pub const SINGLE_LAYER: f32 = 1.05;
/// The mean angle between a mesh's normals and its faces from which its own shape biases the curl of a bake.
pub const STRONG_BEND: f32 = 15.0;

// The sources of evidence. Right maps on meshes that they were not made for set these: none may raise an alarm.

/// The sine of the least tilt, on either side, at which a point of a seam can tell hypotheses apart.
pub const MIN_SEAM_TILT: f32 = 0.05;
/// The gap within which a seam is closed. One hypothesis must beat another by as much.
pub const CLOSED_SEAM: f32 = 8.0;
/// The sides are read a little apart, so a narrow bevel leaves this fraction of the rival's gap even when right.
pub const BEVEL_GAP_FRACTION: f32 = 0.15;
/// The angle between vertex normals, or between neighbouring texels, from which an edge is hard.
pub const HARD_EDGE: f32 = 25.0;
/// The lead from which seams have something to say.
pub const CLEAR_SEAMS: Lead = Lead {
    z_score: 4.5,
    ratio: 3.0,
};
/// The same for bevels. One raised border sways every point along it.
pub const CLEAR_BEVELS: Lead = Lead {
    z_score: 4.5,
    ratio: 10.0,
};
/// The same for facets and heights.
pub const CLEAR_SLOPES: Lead = Lead {
    z_score: 4.5,
    ratio: 1.7,
};
/// The same for occlusion, which follows the relief only loosely. A real map misled at 1.5 to 1.
pub const CLEAR_OCCLUSION: Lead = Lead {
    z_score: 4.5,
    ratio: 1.6,
};
/// The same for a colour texture. Pictures that have nothing to do with a map stay under 1.4 to 1.
pub const CLEAR_COLOR: Lead = Lead {
    z_score: 4.5,
    ratio: 1.5,
};
/// The lead from which seams show a reading by themselves.
pub const DECISIVE_SEAMS: Lead = Lead {
    z_score: 4.0,
    ratio: 5.0,
};
/// The same for facets.
pub const DECISIVE_FACETS: Lead = Lead {
    z_score: 8.0,
    ratio: 2.5,
};
/// The lead from which facets overrule the curl on a strongly bent mesh.
pub const OVERRULING_FACETS: Lead = Lead {
    z_score: 8.0,
    ratio: 6.0,
};
/// The curl's fit from which even a rare fault needs no second source. One real map reaches 0.5 without being exchanged.
pub const CONVINCING_FIT: f32 = 0.7;
/// The curl's z-score from which a flip needs none. Lettering on a placeholder reaches 5.3, and the labelled faults 9.
pub const CONVINCING_Z_SCORE: f32 = 7.0;

// Which of two opposite faults it is, as natural logarithms of odds. A source's evidence is its weight times the
// logarithm of its votes' ratio.

/// Green is flipped about twenty times as often as red in real files.
pub const ODDS_OF_GREEN: f32 = 3.0;
/// Where z is stored from 0 to 1. A popular web tool does that, and flips red. Most real maps of that kind that
/// had heights or a colour texture to tell by had red flipped, but not all.
pub const ODDS_WITH_Z_FROM_ZERO: f32 = -1.0;
/// Where z only roughly follows the tilt. Image filters leave it so, and about a third of their flips are of red.
pub const ODDS_WITH_INEXACT_Z: f32 = 1.2;
/// For exchanged channels over the same inside out. A turned picture of the other convention gives either.
pub const ODDS_OF_EXCHANGE: f32 = 1.2;
/// A relief that is wholly inside out is rarer again. Seams must lead by 70 to 1 to show one alone.
pub const ODDS_OF_UPRIGHT: f32 = 3.7;
/// A name that states the convention which the pixels seem to hold.
pub const ODDS_FROM_AGREEING_NAME: f32 = 3.0;
/// A name that states the other. Files are misnamed more often than their red is flipped.
pub const ODDS_FROM_OPPOSING_NAME: f32 = 2.0;
/// Votes that are added to each side, so that a few unanimous ones count for little.
pub const PRIOR_VOTES: f32 = 4.0;
/// Seams misled on real, resized maps at 6 to 1. At 40 to 1 they decide alone.
pub const SEAM_WEIGHT: f32 = 1.2;
/// Facets misled on a real map at 5 to 1. At 12 to 1 they decide alone.
pub const FACET_WEIGHT: f32 = 1.8;
/// Right height maps lead by 10 to 1 or more.
pub const HEIGHT_WEIGHT: f32 = 1.8;
/// Occlusion follows the relief loosely: that of a fresh bake leads by only 2 to 1.
pub const OCCLUSION_WEIGHT: f32 = 6.0;
/// A colour texture that is clear at all must be able to stop a repair.
pub const COLOR_WEIGHT: f32 = 2.6;
/// The most that it counts. Mortar is often lighter than its bricks, so alone it leaves green the likelier.
pub const MAX_ODDS_FROM_COLOR: f32 = 2.2;
/// The most that heights count. They may be depths, so alone they leave green the likelier.
pub const MAX_ODDS_FROM_HEIGHTS: f32 = 2.5;
/// The most that occlusion counts. Alone it can make red the likelier, but not show it.
pub const MAX_ODDS_FROM_OCCLUSION: f32 = 4.0;
/// The most that another map of the model counts.
pub const MAX_ODDS_FROM_SIBLING: f32 = 1.5;
/// The most that they all do.
pub const MAX_ODDS_FROM_SIBLINGS: f32 = 3.0;
/// The odds at which a disputed finding goes by the rarer fault's name: two to one.
pub const ODDS_TO_NAME: f32 = 0.7;
/// The odds at which the rarer fault is taken as shown: four to one.
pub const ODDS_TO_OVERTURN: f32 = 1.4;
/// The odds that a repair needs against a source that opposes it, or where the odds start low: seven to one.
pub const ODDS_TO_REPAIR: f32 = 2.0;

// UV islands that disagree with the rest, in standard errors summed over the sources. Right islands of the corpus set
// these: a map has hundreds, each a chance of a false alarm.

/// From which an island is flipped.
pub const OUTLIER_Z_SCORE: f32 = 5.5;
/// From which its axes are exchanged. There are twice as many ways to try, and a warp in a bake can pass for one.
pub const EXCHANGED_OUTLIER_Z_SCORE: f32 = 8.0;
/// By which one way to read it must lead each other, for it to be repaired.
pub const PREFERRED_Z_SCORE: f32 = 2.5;
/// By which anything but green must lead green.
pub const UNUSUAL_Z_SCORE: f32 = 4.0;
/// The most that bevels or facets count, so that neither accuses an island alone. One face sways every point on it.
pub const MAX_SECONDING_Z_SCORE: f32 = 4.5;
/// From which one source rules a reading out.
pub const VETO_Z_SCORE: f32 = 2.0;
/// The curl's margin from which its z-score counts in full. A slight bias, repeated, scores high.
pub const FULL_GREEN_MARGIN: f64 = 0.25;
/// The same against exchanged axes.
pub const FULL_EXCHANGE_MARGIN: f64 = 0.55;
/// The same for the votes of other sources.
pub const FULL_VOTE_MARGIN: f32 = 0.6;

// A picture that was turned by a quarter. Planted faults set these.

/// How many times more support than a turn of the picture it takes to turn the vectors.
pub const VECTORS_OUTWEIGH: f32 = 1.25;
/// How many times more support than any other repair it takes to turn the picture.
pub const PICTURE_OUTWEIGHS: f32 = 1.6;
/// The angle by which a normal must be nearer to its face, or to the other side of its seam, for a whole vote.
pub const NEARER_ANGLE: f32 = 4.0;
/// The lead from which vectors are brought from the old tangents to the new.
pub const REFRAMED: Lead = Lead {
    z_score: 4.0,
    ratio: 1.2,
};

// Tangents, UVs and padding. The corpus's models set these: none may get an error.

/// The fraction of the surface from which broken tangents are plain to see.
pub const BROKEN_TANGENTS_FRACTION: f32 = 0.02;
/// The angle by which a frame must differ from MikkTSpace's to count.
pub const OTHER_FRAME_ANGLE: f32 = 5.0;
/// The fraction of the map whose frames must.
pub const OTHER_FRAME_FRACTION: f32 = 0.05;
/// The mean change of the shading normal from which the choice of tangents matters.
pub const TANGENTS_MATTER_ANGLE: f32 = 1.0;
/// The lead by which a map must fit one set of tangents better.
pub const FITS_TANGENTS: Lead = Lead {
    z_score: 5.0,
    ratio: 2.0,
};
/// The fraction of the surface from which collapsed UVs are a warning. Real models give up to 16% one flat colour so.
pub const COLLAPSED_WARNING_FRACTION: f32 = 0.25;
/// The fewest points of edges that are reported.
pub const MIN_EDGE_POINTS: usize = 12;
/// The angle between a border texel and the background from which a line shows.
pub const BORDER_STEP_ANGLE: f32 = 10.0;
/// The fraction of such borders that must have no padding.
pub const UNPADDED_FRACTION: f32 = 0.5;
/// The fraction of all borders from which the lines can be more than a note.
pub const PLAINLY_UNPADDED_FRACTION: f32 = 0.3;
/// The fraction of the unused texels that must be background for that. Those of a trim sheet hold other relief.
pub const PLAIN_BACKGROUND_FRACTION: f32 = 0.9;
/// The longer side of the mip in which the lines are measured: that of a prop at a few paces.
pub const DISTANT_MIP_SIDE: usize = 256;

// Engines. Real models set these: a warning must be worth a change to the file.

/// The mean angle from which an engine's difference is mentioned at all.
pub const NOTABLE_ENGINE_ANGLE: f32 = 1.0;
/// From which the dents that other frames make in a bake are a warning without a target, and an error with one.
pub const VISIBLE_ENGINE_ANGLE: f32 = 4.0;
/// The same for uneven scale, which only changes how strong the relief looks.
pub const STRETCHED_RELIEF_ANGLE: f32 = 8.0;
/// The lead by which a map must fit one engine's frames better. A bake for them leaves next to no votes against, where
/// one for tangents of some old tool's own merely lies nearer to them.
pub const FITS_FRAMES: Lead = Lead {
    z_score: 5.0,
    ratio: 10.0,
};
/// The angle within which a baked face is flat: the rounding of 8 bits, and a texel's width of the vertex normals' bend.
pub const EXACT_ANGLE: f32 = 1.0;

// The proof of a repair.

/// The factor by which a repair must increase an engine's error to harm it. Where it was wrong anyway, less will do.
pub const HARM_RATIO: f32 = 2.0;
/// The mean x and y within which no flip can make flat seem to lean: half of the least lean that is reported.
pub const CENTRED_MEAN: f32 = 0.02;
/// The fraction of the telling relief that may be right already in a map that is flipped as a whole. Real maps that
/// hold both conventions begin at 9%, and some 200 that are simply flipped stay under 6%.
pub const MAX_DISSENT: f32 = 0.08;
/// The fraction from which the map is called mixed, and not flipped.
pub const MIXED_DISSENT: f32 = 0.5;
/// The longer side to which a map is shrunk to judge its shapes without their grain. Rivets on a trim sheet survive it.
pub const COARSE_SIDE: usize = 256;
/// The least factor of that which shows anything new. The curl test itself begins at half size.
pub const MIN_COARSE_FACTOR: usize = 4;
/// The factor, and the angle besides, by which a repair may widen the mean gap at seams. Seams that mislead are about
/// as open either way.
pub const SEAM_GAP_GROWTH: f32 = 1.5;
/// See [`SEAM_GAP_GROWTH`].
pub const SEAM_GAP_SLACK: f32 = 3.0;
/// By how much a repair may lower the curl's fit. Sampling moves it by less.
pub const FIT_LOSS: f32 = 0.15;
