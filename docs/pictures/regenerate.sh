#!/bin/sh
# Makes every picture in this folder again but viewer.jpg, which is a screenshot. It needs ImageMagick and NumPy. Set
# TANGENTRY to use a program that is already built.
set -eu
pictures=$(cd "$(dirname "$0")" && pwd)
if [ -z "${TANGENTRY:-}" ]; then
    cargo build --release --manifest-path "$pictures/../../Cargo.toml"
    TANGENTRY=${CARGO_TARGET_DIR:-$pictures/../../target}/release/tangentry
fi
TANGENTRY=$(realpath "$(command -v "$TANGENTRY")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# shot NAME SIZE INPUT [FLAGS] renders NAME.png in the scratch folder.
shot() {
    name=$1 size=$2
    shift 2
    "$TANGENTRY" render "$@" -o "$name.png" --size "$size" --samples 16 --backend cpu --quiet
}

# sheet NAME COLUMNS CELL IMAGE... lays images out in a grid as NAME.jpg in this folder.
sheet() {
    name=$1 columns=$2 cell=$3
    shift 3
    montage "$@" -background '#14171d' -tile "${columns}x" -geometry "$cell+0+0" -depth 8 ppm:- |
        convert - -strip -sampling-factor 4:4:4 -quality 85 "$pictures/$name.jpg"
}

# README.md and scenes.md
shot gallery 1280x720 demo:gallery
sheet gallery 1 1280x720 gallery.png
shot prism 336x210 demo:prism --time 3.5 --fov 40
shot wall 336x210 demo:wall --time 1.2
shot bricks 336x210 demo:bricks --ortho 2.9
for demo in cube dome projector mirror gallery; do
    shot $demo 336x210 demo:$demo
done
sheet demos 4 336x210 prism.png cube.png wall.png bricks.png dome.png projector.png mirror.png gallery.png

# tangent-space.md
for demo in prism cube wall dome; do
    "$TANGENTRY" demo $demo -o . --quiet
done
shot flat 300x300 demo:cube --no-normal-mapping --target 0,0,0
shot bumpy 300x300 demo:cube --target 0,0,0
sheet tangent-space-bricks 3 300x300 flat.png bricks_normal.png bumpy.png

shot dome-unlit 300x300 demo:dome --shading unlit --background '#14171d'
shot dome-lambert 300x300 demo:dome --shading lambert --background '#14171d'
shot dome-mirror 300x300 demo:dome --background '#14171d'
sheet tangent-space-dome 3 300x300 dome-unlit.png dome-lambert.png dome-mirror.png

shot frames 900x500 demo:prism --time 3.5 --fov 38
sheet tangent-space-frames 1 900x500 frames.png

for pass in tangent bitangent geometry-normal normal; do
    shot $pass 225x225 demo:cube --pass $pass --eye 1.6,1.3,2 --target 0,0,0
done
sheet tangent-space-passes 4 225x225 tangent.png bitangent.png geometry-normal.png normal.png

for green in directx opengl; do
    shot $green 300x300 studs_normal_directx.png --green $green --shape quad --margin 0 --light 0,2,1.2 \
        --shading lambert
done
sheet tangent-space-green 3 300x300 studs_normal_directx.png directx.png opengl.png

shot slopes 300x300 demo:wall --pass normal --ortho 3.2
shot rock 300x300 demo:wall --ortho 3.2
sheet tangent-space-height 3 300x300 rock_height.png slopes.png rock.png

shot bricks 1100x480 demo:bricks --ortho 2.1
sheet tangent-space-parallax 1 1100x480 bricks.png

# materials.md
shot materials 1100x300 "$pictures/materials.toml"
sheet materials 1 1100x300 materials.png

# baking.md
python3 "$pictures/crate_meshes.py"
bake() {
    "$TANGENTRY" bake --low cube.obj --size 1536x1024 --quiet "$@"
}
bake --high crate.obj -o baked.glb
for model in crate.obj cube.obj baked.glb; do
    shot "${model%.*}" 300x300 $model --azimuth 35 --elevation 25 --light 1,2.5,3 --exposure -0.5 \
        --background '#14171d'
done
sheet baking-crate 3 300x300 crate.png cube.png baked.png

bake --high crate.obj -o map.png --maps height,occlusion,curvature
sheet baking-maps 2 450x300 map.png map_height.png map_occlusion.png map_curvature.png

bake --high crate.obj -o skewed.png --skew-correction 0
bake --high holed.obj -o holed.png --maps misses
convert skewed.png map.png holed.png holed_misses.png -crop 512x512+0+512 +repage side-%d.png
sheet baking-skew 2 300x300 side-0.png side-1.png
sheet baking-misses 2 300x300 side-2.png side-3.png

# README.md and reducing.md
python3 "$pictures/rock_scan.py"
"$TANGENTRY" reduce rock.ply -o rock.glb --triangles 2000 --quiet
scan() {
    shot "$@" --azimuth 20 --elevation 20 --light -2,2.5,2 --background '#14171d'
}
scan dense 400x400 rock.ply
scan bare 400x400 rock.glb --no-normal-mapping --edges
scan light 400x400 rock.glb
sheet reducing-rock 3 400x400 dense.png bare.png light.png

# engines.md
# engines NAME ENGINE INPUT [FLAGS] shows the input by default, in the engine, and the angle between the two.
engines() {
    picture=engines-$1 engine=$2
    shift 2
    shot default 400x300 "$@" --background '#14171d'
    shot engine 400x300 "$@" --background '#14171d' --engine "$engine"
    shot angle 400x300 "$@" --background '#14171d' --engine "$engine" --pass difference
    sheet "$picture" 3 400x300 default.png engine.png angle.png
}
sed -E 's/^v (.*)/&\nvn \1/; /^f/ s|/(-[0-9])|&/\1|g' cube.obj >smoothed.obj
"$TANGENTRY" bake --high cube.obj --low smoothed.obj -o smoothed.glb --bits 16 --quiet
engines cube three smoothed.glb --azimuth 35 --elevation 25 --margin 0.14 --light -2,3,4 --shading lambert

"$TANGENTRY" map convert studs_normal_directx.png -o studs.png --from directx --to opengl --quiet
printf 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n' >plate.obj
"$TANGENTRY" tangents plate.obj --normal-map studs.png -o plate.glb --quiet
printf 'version = 1\n[[objects]]\nmodel = "plate.glb"\nscale = [-1, 1, 1]\n' >mirrored.toml
printf 'version = 1\n[[objects]]\nmodel = "plate.glb"\nscale = [2, 1.4, 0.7]\n' >stretched.toml
printf 'version = 1\n[[objects]]\nshape = "quad"\nmaterial = "studs"\n[materials.studs]\ncolor = 0.74\n%s\n' \
    'relief = { texture = { image = "studs.png", rotation = 90 } }' >rotated.toml
plate='--azimuth 0 --elevation 0 --margin 0.14 --light 0,6,4 --shading lambert'
engines mirrored three mirrored.toml $plate
engines rotated blender rotated.toml $plate
engines stretched babylon stretched.toml $plate

# findings/
cargo run --quiet --manifest-path "$pictures/../../Cargo.toml" -p tangentry-check --example planted -- planted
"$TANGENTRY" fix planted/island.glb -o planted/island-fixed.glb --quiet
"$TANGENTRY" tangents planted/right.glb -o planted/unlinked.obj --quiet
rm planted/unlinked*.png
# faults PAGE VIEW MODEL... renders the models side by side as findings-PAGE.jpg.
faults() {
    page=$1 view=$2
    shift 2
    for fault; do
        shot "$fault" 260x260 planted/"$fault".[go][lb][bj] $view --light 3,6,4 --shading blinn-phong \
            --background '#14171d'
    done
    sheet "findings-$page" $# 260x260 $(printf '%s.png ' "$@")
}
whole='--azimuth 30 --elevation 28'
faults axes "$whole" right green red swapped
faults island "$whole" island island-fixed
faults content "$whole" right srgb-encoded height object-space
faults tangents "$whole" right inverted-tangents inverted-both mixed-w
faults uvs '--eye 2,1.7,2.4 --target 0.9,0.8,1' right collapsed-uvs uncut no-padding
faults files "$whole" right unlinked
