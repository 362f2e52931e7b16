// An invocation counts by itself, and adds to the totals as it ends: an atomic at every statement
// would be many times slower in a loop. The names are ours, and clear of a user's macros.
layout(std430) buffer gp_counters { highp uint gp_totals[]; };
highp uint gp_counts[$size];

bool gp_ran(highp int gp_counter) {
    gp_counts[gp_counter] += 1u;
    return true;
}

bool gp_branch(highp int gp_counter, bool gp_holds) {
    gp_counts[gp_counter] += uint(gp_holds);
    gp_counts[gp_counter + 1] += uint(!gp_holds);
    return gp_holds;
}

bool gp_flushed() {
    for (highp int gp_index = 0; gp_index < $size; gp_index++) {
        highp uint gp_count = gp_counts[gp_index];
        highp int gp_low = 2 * ($offset + gp_index);
        if (gp_count != 0u) {
            if (atomicAdd(gp_totals[gp_low], gp_count) > ~gp_count) {
                atomicAdd(gp_totals[gp_low + 1], 1u);
            }
        }
        gp_counts[gp_index] = 0u;
    }
    return true;
}
