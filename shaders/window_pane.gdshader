// The dark pane of air behind a window, which hides the room from outside and is not seen from
// inside. A building's panes are one MultiMesh, and each looks out along its own +Z.
shader_type spatial;
render_mode unshaded;
render_mode cull_disabled; // no-mutate(qualifier): culling hides what the discard hides

varying flat vec3 outward; // no-mutate(qualifier): all corners of a pane give the same direction

void vertex() {
	// Only here does MODEL_MATRIX include the instance. In fragment() it is the whole batch's.
	outward = MODEL_MATRIX[2].xyz;
}

void fragment() {
	vec3 to_eye = mat3(INV_VIEW_MATRIX) * VIEW;
	// no-mutate(< to <=): a pane seen exactly edge on covers no pixel
	if (dot(to_eye, outward) < 0.0) {
		discard;
	}
	ALBEDO = vec3(0.005, 0.006, 0.01);
}
