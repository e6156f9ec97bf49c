// Kernels joined by FIFOs. It runs each case of the file +cases=PATH until nothing moves any more.
//
// Ready signals can form a cycle through several kernels. So that the least fixed point holds, the
// FIFOs' answers pass a register, which starts each simulated cycle at zero and follows them until
// they stand still. Only then comes the tick on which all other registers change.
module network
  import types::*;
(
    input bit clock
);
  localparam int PATIENCE = 24;  // cycles; more than any latency or interval

  int mutant, now, idle, launch_latency, latency;
  int depths[CHANNELS];
  loop_t loops[KERNELS];
  call_t calls[KERNELS][CALLS];

  offer_t [CALLS-1:0] offers[KERNELS];
  answer_t [CALLS-1:0] heard[KERNELS];
  offer_t [CHANNELS-1:0][1:0] offered;
  answer_t [CHANNELS-1:0][1:0] answers, settled;
  bit [KERNELS-1:0] active;

  bit reset = 1;
  wire report = !reset && idle > PATIENCE;
  wire tick = !reset && !report && answers == settled;

  for (genvar k = 0; k < KERNELS; k++) begin : kernels
    kernel unit (.*, .id(k), .loop(loops[k]), .calls(calls[k]), .answers(heard[k]), .offers(offers[k]), .active(active[k]));
  end
  for (genvar i = 0; i < CHANNELS; i++) begin : fifos
    fifo unit (.*, .id(i), .depth(depths[i]), .write(offered[i][WRITE]), .read(offered[i][READ]),
               .written(answers[i][WRITE]), .taken(answers[i][READ]));
  end

  always_comb begin
    offered = 0;
    for (int k = 0; k < KERNELS; k++)
      for (int c = 0; c < loops[k].calls; c++)
        if (offers[k][c].valid) offered[calls[k][c].channel][calls[k][c].kind] = offers[k][c];
  end
  always_comb
    for (int k = 0; k < KERNELS; k++) begin
      heard[k] = 0;
      for (int c = 0; c < loops[k].calls - 1; c++) heard[k][c] = settled[calls[k][c].channel][calls[k][c].kind];
    end

  // The file is hexadecimal words: the number of cases, then each one's parameters.
  bit [31:0] words[1<<17];
  int cases, at = 1;
  initial begin
    string path;
    if (!$value$plusargs("cases=%s", path) || !$value$plusargs("mutant=%d", mutant)) $fatal(1, "give +cases= and +mutant=");
    $readmemh(path, words);
    cases = words[0];
  end

  always @(posedge clock) begin
    reset   <= report;
    settled <= tick || reset ? 0 : answers;
    if (tick) begin
      now  <= now + 1;
      idle <= active != 0 ? 0 : idle + 1;
    end
    if (reset && cases == 0) $finish;
    else if (reset) begin
      $display("case");
      cases <= cases - 1;
      {now, idle} <= 0;
      launch_latency = words[at];
      latency = words[at+1];
      at += 2;
      for (int i = 0; i < CHANNELS; i++) depths[i] = words[at+i];
      at += CHANNELS;
      for (int k = 0; k < KERNELS; k++) begin
        loops[k] = {words[at], words[at+1], words[at+2]};
        at += 3;
        for (int c = 0; c < loops[k].calls; c++) begin
          calls[k][c] = {words[at], words[at+1], words[at+2], words[at+3], words[at+4], words[at+5], words[at+6]};
          at += 7;
        end
      end
    end
  end
endmodule
