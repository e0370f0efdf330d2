//! From object space to the space that a bake works in, as the renderer goes to world space.

use glam::{Mat3, Mat4, Vec3, Vec4};

/// An object's matrix, and what follows from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    world_from_object: Mat4,
    normal_from_object: Mat3,
    /// Whether the matrix turns the mesh inside out.
    pub mirrors: bool,
}

impl Placement {
    pub fn new(world_from_object: Mat4) -> Self {
        // The cofactors are the inverse transpose but for a factor, and exist for a flattened object too.
        let linear = Mat3::from_mat4(world_from_object).as_dmat3();
        let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
        let cofactors = glam::DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let largest =
            cofactors.to_cols_array().into_iter().fold(f64::MIN_POSITIVE, |most, value| most.max(value.abs()));
        let mirrors = linear.determinant() < 0.0;
        let normal_from_object = (cofactors / if mirrors { -largest } else { largest }).as_mat3();
        Self { world_from_object, normal_from_object, mirrors }
    }

    pub fn normal(&self, normal: [f32; 3]) -> Vec3 {
        (self.normal_from_object * Vec3::from(normal)).normalize_or_zero()
    }

    /// The unit tangent, and a w of 1 or -1.
    pub fn tangent(&self, [x, y, z, w]: [f32; 4]) -> Vec4 {
        let direction = self.world_from_object.transform_vector3(Vec3::new(x, y, z)).normalize_or_zero();
        direction.extend(if (w < 0.0) == self.mirrors { 1.0 } else { -1.0 })
    }
}
