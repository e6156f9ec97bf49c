#include "case.h"

CASE(break_continue_and_return) {
    uint sum = 0;
    if (IN(15) % 9 == 0) return;
    for (uint i = 0; i < IN(14) % 14; i++) {
        uint v = IN(i);
        if (v % 3 == 0) continue;
        if (v % 11 == 1) break;
        OUT(i) = sum += v;
        if (v % 13 == 2) return;
    }
    OUT(15) = sum + 1;
}

// Counters that all running lanes share differ between lanes once they have left.
CASE(values_that_leave_nested_loops) {
    uint i, j = 0, k = 0, shared = in[0], steps = 0;
    bool odd = false;
    for (i = 0; i < 9; i++) {
        for (j = 0; j < 7; j++) {
            shared = shared * 5 + in[i + j];
            odd = shared >> 9 & 1;
            k = 0;
            do steps++;
            while (IN(k++ + j) % 3 && k < 8);
            if ((IN(i) + j) % 23 == 0) goto done;
            if ((IN(j) ^ i) % 5 == 0) break;
        }
        OUT(7 + i) = shared + j;
        if (IN(i + 1) % 7 == 0) break;
    }
    OUT(6) = 1;
done:
    OUT(0) = i;
    OUT(1) = j;
    OUT(2) = k;
    OUT(3) = shared;
    OUT(4) = steps;
    if (odd) OUT(5) = in[i * 7 + j];
}

CASE(variables_that_trade_places) {
    uint a = IN(0), b = IN(1), c = 3, older = 0, old = 1;
    for (uint n = IN(2) % 12; n > 0; n--) {
        uint t = a;
        a = b, b = c, c = t;
        t = older + old;
        older = old, old = t;
    }
    OUT4(0) = (uint4)(a, b, c, older);
}

CASE(goto_into_a_loop) {
    uint v = IN(0), turns = IN(1) % 6;
    if (v & 1) goto middle;
    if (v & 2) goto last;
    while (turns < 9) {
        OUT(turns) = v = v * 3 + 1;
    middle:
        v ^= IN(turns) >> 3;
        OUT(12) += v;
        if (v % 7 == 0) break;
    last:
        OUT(13) ^= v + turns++;
    }
    OUT(14) = v;
    OUT(15) = turns;
}

CASE(switches) {
    uint v = 1;
    for (int i = 0; i < 12; i++) {
        switch (IN(i) % 11) {
        case 0: v += 3; // falls through
        case 1: v *= 7; break;
        case 4: continue;
        case 5:
        case 6: OUT(12)++; break;
        case 9: if (v & 4) goto done; // falls through
        default: v ^= IN(i);
        }
        OUT(i) = v;
    }
done:
    switch (v & 7) { // a table of constants
    case 0: v = 17; break;
    case 1: v = 5; break;
    case 2: v = 99; break;
    case 3: v = 12; break;
    case 4: v = 1000; break;
    default: v = 3;
    }
    OUT(13) = v;
}

bool note(global uint *count, uint v) { return ++*count, v & 1; }

CASE(short_circuits) {
    OUT(0) = note(&OUT(1), IN(0)) && (note(&OUT(2), IN(1)) || !note(&OUT(3), IN(2))) ? IN(3) : in[1];
    uint same = in[2];
    if (IN(4) & 1) OUT(4) = same++;
    else if (in[3] & 1) OUT(5) = same *= 3;
    OUT(6) = same;
}

CASE(barriers_in_a_loop_that_the_data_ends) {
    local uint values[GROUP], changed;
    uint rounds = 0;
    bool again;
    values[LID] = IN(0);
    do { // odd-even transposition sort
        if (LID == 0) changed = 0;
        for (uint phase = 0; phase < 2; phase++) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (LID % 2 == phase && LID + 1 < GROUP && values[LID] > values[LID + 1]) {
                uint t = values[LID];
                values[LID] = values[LID + 1];
                values[LID + 1] = t;
                atomic_or(&changed, 1);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        again = changed;
        rounds++;
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (again);
    OUT(0) = values[LID];
    OUT(1) = rounds;
}
