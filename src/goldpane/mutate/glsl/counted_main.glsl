void main() {
    for (highp int gp_index = 0; gp_index < $size; gp_index++) {
        gp_counts[gp_index] = 0u;
    }
    gp_uncounted_main();
    gp_flushed();
}
