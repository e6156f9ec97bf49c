module fifo
  import types::*;
(
    input bit clock, reset, tick, report,
    input int id, mutant, depth, latency,
    input offer_t write, read,
    output answer_t written, taken
);
  // A ring of packets, each with the cycles until it can be read.
  bit [31:0] packets[SLOTS];
  bit [SLOTS-1:0][3:0] transit;
  bit [3:0] head, tail;
  int fill;

  bit write_waited, read_waited, demand;
  int write_stalls, read_stalls, failed_writes, failed_reads, peak;

  wire readable = fill > 0 && transit[head] == 0;
  wire frees = write.blocking ? mutant != SLOT_FREED_LATE : mutant == POLL_SEES_THIS_CYCLE;
  wire direct = depth == 0 && (write.valid && write.blocking || read.valid && read.blocking);
  wire meet = write.valid && read.valid &&
      (write.blocking && read.blocking || write_waited || read_waited || mutant == POLL_MEETS_AT_ONCE);

  wire pop = !direct && read.valid && readable;
  wire push = !direct && write.valid && (depth == 0 ? demand : fill < depth || frees && pop);
  wire puts = direct ? meet : push, gets = direct ? meet : pop;

  assign written = '{ready: write.valid && (puts || !write.blocking), moved: puts, data: 0};
  assign taken = '{ready: read.valid && (gets || !read.blocking), moved: gets, data: !gets ? 0 : direct ? write.data : packets[head]};

  always_ff @(posedge clock)
    if (reset) begin
      {head, tail, fill, write_waited, read_waited, demand} <= 0;
      {write_stalls, read_stalls, failed_writes, failed_reads, peak} <= 0;
    end else if (report) begin
      $display("fifo %0d %0d %0d %0d %0d %0d", id, failed_writes, failed_reads, peak, write_stalls, read_stalls);
    end else if (tick) begin
      automatic int next = fill + int'(push) - int'(pop);
      for (int i = 0; i < SLOTS; i++) if (transit[i] > 0) transit[i] <= transit[i] - 1;
      if (push) begin
        packets[tail] <= write.data;
        transit[tail] <= depth == 0 ? 0 : 4'(latency - 1);
        tail <= tail + 1;
      end
      if (pop) head <= head + 1;
      fill <= next;
      if (next > peak) peak <= next;

      write_waited <= write.valid && !written.ready;
      read_waited <= read.valid && !taken.ready;
      demand <= !puts && (demand || taken.ready && !gets);

      write_stalls <= write_stalls + int'(write.valid && !written.ready);
      read_stalls <= read_stalls + int'(read.valid && !taken.ready);
      failed_writes <= failed_writes + int'(written.ready && !puts);
      failed_reads <= failed_reads + int'(taken.ready && !gets);
    end
endmodule
