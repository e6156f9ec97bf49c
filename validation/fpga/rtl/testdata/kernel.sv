// A kernel of one loop, with a register for each stage.
module kernel
  import types::*;
(
    input bit clock, reset, tick,
    input int id, mutant, now, launch_latency,
    input loop_t loop,
    input call_t calls[CALLS],
    input answer_t [CALLS-1:0] answers,
    output offer_t [CALLS-1:0] offers,
    output bit active
);
  typedef struct packed {
    bit valid;
    bit [2:0] pause;  // what is left of the interval
    bit [15:0] iteration;
    bit [31:0] value;
  } stage_t;

  stage_t stages[STAGES], after[STAGES];  // now, and after this cycle's calls
  bit [STAGES:0] moves;
  bit [STAGES-1:0] paced;
  bit [CALLS-1:0] done, completes;
  bit [CALLS-1:0][31:0] shown;
  bit leaving;

  wire int last = loop.calls == 0 ? -1 : calls[loop.calls-1].stage;
  assign active = moves != 0 || completes != 0 || leaving;

  // Readiness runs back from the last stage, and within a stage forward through its calls.
  always_comb begin
    automatic bit room = 1;
    automatic int after_call = loop.calls;
    automatic bit made = 0;
    {moves, offers, completes} = 0;
    paced = 1;
    after = stages;
    shown = 0;
    for (int s = last; s >= 0; s--) begin
      automatic stage_t stage = stages[s];
      automatic bit go = stage.valid && stage.pause == 0 && (room || mutant == CALLS_WITHOUT_ROOM);
      automatic int first_call = after_call;
      while (first_call > 0 && calls[first_call-1].stage == s) first_call--;
      for (int c = first_call; c < after_call; c++) begin
        automatic call_t call = calls[c];
        automatic bit [31:0] x = stage.value;
        paced[s] = s == 0 || mutant != INTERVAL_AT_ENTRY_ONLY;
        if (go && !done[c]) begin
          made = call.kind != SHOW && int'(stage.iteration) >= call.first && int'(stage.iteration) < call.limit;
          for (int m = 0; m < call.mixes; m++) x = x * x ^ x >> 1;
          offers[c] = '{valid: made, blocking: call.blocking != 0, data: x};
          shown[c] = call.kind == READ ? 32'(stage.iteration) : x;
          go = !made || answers[c].ready;
          completes[c] = go;
          if (go) stage.value = x + answers[c].data + 32'(call.blocking == 0 && answers[c].moved);
        end
      end
      after_call = first_call;
      after[s] = stage;
      moves[s] = go && room;
      room = moves[s] || !stage.valid && (room || mutant != RIGID_STALLS);
    end
  end

  function automatic stage_t iteration(int i);
    return '{valid: i < loop.iterations, pause: 0, iteration: 16'(i), value: 32'(i + 100 * id)};
  endfunction

  // A loop cannot use <= on an array under Verilator. = is safe, as this block never reads the stages.
  always @(posedge clock)
    if (reset) begin
      for (int s = 0; s < STAGES; s++) stages[s] = 0;
      {done, leaving} <= 0;
    end else if (tick) begin
      for (int s = last; s >= 0; s--) begin
        automatic stage_t next = after[s];
        automatic bit [2:0] pause = moves[s] && paced[s] ? 3'(loop.interval - 1) : next.pause - 3'(next.pause != 0);
        if (s == 0 && now == launch_latency) next = iteration(0);  // the kernel's own body
        else if (s == 0 && moves[s]) next = iteration(int'(next.iteration) + 1);
        else if (s > 0 && moves[s-1]) next = after[s-1];
        else if (moves[s]) next.valid = 0;
        next.pause = pause;
        stages[s] = next;
      end
      for (int c = 0; c < loop.calls; c++) begin
        done[c] <= (done[c] || completes[c]) && !moves[calls[c].stage];
        if (completes[c]) $display("call %0d %0d %0d %0d", id, c, now, shown[c]);
      end
      leaving <= last >= 0 && moves[last] && int'(after[last].iteration) == loop.iterations - 1;
      if (leaving) $display("end %0d %0d", id, now + 1);
    end
endmodule
