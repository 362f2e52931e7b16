// FAULTY, for the suite to catch: the outward direction comes from MODEL_MATRIX in fragment(),
// which is the batch's, so a pane turned off the batch's axes is tested against the wrong way.
shader_type spatial;
render_mode unshaded;
render_mode cull_disabled;

void fragment() {
	vec3 outward = MODEL_MATRIX[2].xyz;
	vec3 to_eye = mat3(INV_VIEW_MATRIX) * VIEW;
	if (dot(to_eye, outward) < 0.0) {
		discard;
	}
	ALBEDO = vec3(0.005, 0.006, 0.01);
}
