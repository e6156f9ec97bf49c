package host

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func TestADeadlockEndsWhenTheMissingReaderIsEnqueued(t *testing.T) {
	r := newRig(t, Options{})
	link, sum := r.pipe("link", 64), r.buffer(1)
	r.start("produce", 256, link)
	r.fail(Deadlock, "3 wavefronts at kernels.cl:5, waiting for room", "link: holds 64 of 64 packets", "No launch reads pipe link")
	r.start("consume", 256, link, sum)
	equal(t, "the status", r.finish().Summary.Status, OK)
	equal(t, "the sum", word(sum, 0), 255*256/2)
}

func TestAProducerThatFillsTheDeviceIsToldAMaxGroupsThatWorks(t *testing.T) {
	enqueue := func(maxGroups int) *rig {
		r := newRig(t, Options{})
		link := r.pipe("link", 64)
		produce := r.launch("produce", 200*64, link)
		produce.MaxGroups = maxGroups
		r.enqueue(r.queue(), produce)
		r.start("consume", 200*64, link, r.buffer(1))
		return r
	}
	crowded := enqueue(0)
	crowded.fail(Deadlock, "produce: 200 work-groups, 1 done, 80 resident", "200 work-groups cannot start",
		"produce fills device gpu", "max_groups such as 40", "12,800 packets")
	equal(t, "the number of pipes whose depth is blamed", len(crowded.failure.Full), 0)
	enqueue(40).finish()
}

func TestADeadlockReportNamesTheCauseAndNoOther(t *testing.T) {
	inOrder := func(r *rig, launches ...Launch) {
		q := r.queue()
		for _, l := range launches {
			r.enqueue(q, l)
		}
	}
	chain := func(r *rig, a, b *Pipe) {
		r.start("produce", 256, a)
		r.start("forward", 64, a, b)
		r.start("consume", 256, b, r.buffer(1))
	}
	for name, c := range map[string]struct {
		concurrency string
		enqueue     func(r *rig, a, b *Pipe)
		advice      string
	}{
		"one kernel at a time":  {"1", chain, "forward, which reads pipe a, cannot start until produce has ended, as device gpu runs one kernel"},
		"two kernels at a time": {"2", chain, "Raise its concurrent_kernels to 3"},
		"one queue": {"8", func(r *rig, a, _ *Pipe) {
			inOrder(r, r.launch("produce", 256, a), r.launch("greet", 1, uintArg(1)), r.launch("consume", 256, a, r.buffer(1)))
		}, "both are on one queue. Put them on different queues, or make the pipe hold the whole stream (256 packets"},
		"one queue for the two ends of a chain": {"8", func(r *rig, a, b *Pipe) {
			inOrder(r, r.launch("produce", 256, a), r.launch("consume", 256, b, r.buffer(1)))
			r.start("forward", 64, a, b)
		}, "consume cannot start until produce has ended, as both are on one queue. Put them on different queues."},
		"the reader is first": {"8", func(r *rig, a, _ *Pipe) {
			inOrder(r, r.launch("consume", 1, a, r.buffer(1)), r.launch("produce", 1, a))
		}, "or enqueue produce first"},
		"after": {"8", func(r *rig, a, _ *Pipe) {
			between := r.launch("greet", 1, uintArg(1))
			between.After = []*Event{r.start("produce", 256, a)}
			inOrder(r, between, r.launch("consume", 256, a, r.buffer(1)))
		}, "Drop the `after`"},
		"the writer has ended": {"8", func(r *rig, a, b *Pipe) {
			r.start("produce", 10, a)
			r.start("forward", 1, a, b)
			r.start("consume", 2, b, r.buffer(1))
		}, "forward has ended after writing 1 packet to pipe b, and consume wants more"},
		"the reader has ended": {"8", func(r *rig, a, _ *Pipe) {
			r.start("produce", 256, a)
			r.start("consume", 10, a, r.buffer(1))
		}, "consume has ended after reading 10 packets from pipe a"},
		"no writer": {"8", func(r *rig, a, b *Pipe) {
			r.start("forward", 1, a, b)
			r.start("consume", 1, b, r.buffer(1))
		}, "No launch writes pipe a"},
		"too large a reservation": {"8", func(r *rig, a, _ *Pipe) {
			r.start("write_batch", 1, a, uintArg(17))
			r.start("consume", 17, a, r.buffer(1))
		}, "write_batch reserves 17 packets at kernels.cl:16, but pipe a has room for only 16"},
		"reservations that do not fit together": {"8", func(r *rig, a, _ *Pipe) {
			inOrder(r, r.launch("write_batch", 1, a, uintArg(10)), r.launch("write_batch", 1, a, uintArg(10)))
			r.start("read_batch", 1, a, uintArg(13))
		}, "Give it at least 22"},
		"an uncommitted reservation": {"8", func(r *rig, a, b *Pipe) {
			r.start("reserve_then_read", 1, a, b)
			r.start("forward", 1, a, b)
		}, "write reservation made on pipe a at kernels.cl:29 is not committed"},
		"a circle": {"8", func(r *rig, a, b *Pipe) {
			r.start("forward", 1, a, b)
			r.start("forward", 1, b, a)
		}, "wait for each other through pipes a and b"},
		"a flag that nobody sets":    {"8", func(r *rig, _, _ *Pipe) { r.start("await", 1, r.buffer(1)) }, "await's loop at kernels.cl:43"},
		"a flag and too many groups": {"8", func(r *rig, _, _ *Pipe) { r.start("await", 99*64, r.buffer(1)) }, "launch at most 80"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Options{MaxCycles: 1e6}, "devices.gpu.concurrent_kernels="+c.concurrency)
			c.enqueue(r, r.pipe("a", 16), r.pipe("b", 16))
			_, advice, _ := strings.Cut(r.fail(Deadlock), "What would help:\n")
			if !strings.Contains(advice, c.advice) || strings.Contains(advice, "\n") {
				t.Errorf("want only %q", c.advice)
			}
		})
	}
}

func TestAReportOfAThousandQueuedLaunchesIsShort(t *testing.T) {
	r := newRig(t, Options{})
	q, l := r.queue(), r.launch("await", 1, r.buffer(1))
	for range 1000 {
		r.enqueue(q, l)
	}
	if lines := strings.Count(r.fail(Deadlock, "await #2: not started; it waits for await #1", "and 992 more"), "\n"); lines > 20 {
		t.Errorf("%d lines", lines)
	}
	equal(t, "the last launch's start", r.Result().Launches[999].StartCycle, nil)
}

func TestAnEndlessLoopStopsExactlyAtTheCycleLimit(t *testing.T) {
	r := newRig(t, Options{MaxCycles: 123_456})
	r.start("count_up", 1, r.buffer(1))
	r.fail(Limit, "limit of 123,456 cycles", "1 wavefront at kernels.cl:45, running")
	equal(t, "cycles", r.Result().Summary.Cycles, 123_456)
}

func TestAnInterruptedRunSaysWhereItWasAndResumesToTheSameEnd(t *testing.T) {
	enqueue := func(options Options) *rig {
		r := newRig(t, options)
		r.start("add", 1<<18, r.buffer(1<<18), uintArg(1))
		return r
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen []Progress
	r := enqueue(Options{Progress: func(p Progress) {
		seen = append(seen, p)
		cancel()
	}})
	err := r.Finish(ctx)
	says(t, err, "interrupted at cycle 10,000", "kernels.cl:47")
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
	if p := seen[0]; p.Groups != 4096 || p.GroupsDone == 0 || p.GroupsDone >= p.Groups {
		t.Errorf("progress: %+v", p)
	}
	equal(t, "cycles", r.finish().Summary.Cycles, enqueue(Options{}).finish().Summary.Cycles)
}

func TestAFaultEndsTheMachineForGood(t *testing.T) {
	r := newRig(t, Options{})
	q, later := r.queue(), r.buffer(1)
	r.enqueue(q, r.launch("add", 11, r.buffer(10), uintArg(1)))
	r.enqueue(q, r.launch("add", 1, later, uintArg(1)))
	first := r.fail(Fault, "launch add #1", "kernels.cl:47", "work-item 10", `buffer "data"`)
	equal(t, "the second report", r.fail(Fault), first)
	equal(t, "the later launch's work", word(later, 0), 0)
}

func TestEndingWithAReservationOpenIsAFault(t *testing.T) {
	r := newRig(t, Options{})
	r.start("never_commit", 1, r.pipe("link", 4))
	r.fail(Fault, "without committing", "kernels.cl:41")
}
