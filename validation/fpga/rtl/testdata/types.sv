package types;
  localparam int KERNELS = 5, CALLS = 5, CHANNELS = 6, STAGES = 56, SLOTS = 16;

  localparam int READ = 0, WRITE = 1, SHOW = 2;  // the last only reports the iteration's value

  // A mutant breaks one rule, to show that the cases depend on it.
  localparam int RIGID_STALLS = 1, CALLS_WITHOUT_ROOM = 2, INTERVAL_AT_ENTRY_ONLY = 3, SLOT_FREED_LATE = 4,
                 POLL_SEES_THIS_CYCLE = 5, POLL_MEETS_AT_ONCE = 6;

  // A call is made in the iterations from `first` to before `limit`, after the value is mixed `mixes` times.
  typedef struct packed {int kind, channel, blocking, stage, mixes, first, limit;} call_t;
  typedef struct packed {int iterations, interval, calls;} loop_t;

  // The wires between a call and one end of a FIFO. A non-blocking call is ready at once, moved or not.
  typedef struct packed {
    bit valid, blocking;
    bit [31:0] data;
  } offer_t;
  typedef struct packed {
    bit ready, moved;
    bit [31:0] data;
  } answer_t;
endpackage
