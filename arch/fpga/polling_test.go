package fpga_test

import (
	"fmt"
	"testing"

	"clsim/host"
)

func TestALoopThatCountsItsSuccessfulCallsHasInterval1(t *testing.T) {
	t.Parallel()
	r := newRig(t, file("polling.cl"))
	result := r.task("feed", number(1000)).task("merge", r.buffer(1000), number(1000)).finish()
	for _, l := range result.Launches {
		equal(t, "the interval of "+l.Name, l.Loops[0].Interval, 1)
	}
}

func TestARoundRobinOverEmptyChannelsIsADeadlockOnAllOfThem(t *testing.T) {
	t.Parallel()
	r := newRig(t, file("polling.cl"))
	r.task("merge", r.buffer(1), number(1)).fail(host.Deadlock, "requests[0]", "requests[1]", "requests[2]", "requests[3]")

	r = newRig(t, file("polling.cl"))
	within(t, "the cycles of one that gives up", r.task("give_up", r.buffer(1), number(100_000)).cycles(), 100_000, 101_000)
}

func TestAPollingLoopIsNotStuckWhileAPacketIsInItsPipeline(t *testing.T) {
	t.Parallel()
	// An answer takes 44,000 cycles, in which polls that found nothing keep leaving the pipeline.
	r := newRig(t, text(`#pragma OPENCL EXTENSION cl_intel_channels : enable
		channel uint requests, answers;
		__attribute__((max_global_work_dim(0), autorun)) kernel void serve(void) {
			for (;;) {
				bool valid;
				uint x = read_channel_nb_intel(requests, &valid);
				if (!valid) continue;
				#pragma unroll
				for (int i = 0; i < 11; i++) x = 1000 / x;
				write_channel_intel(answers, x);
			}
		}
		kernel void ask(global uint *out) {
			uint x = 10;
			for (int i = 0; i < 2; i++) {
				write_channel_intel(requests, x);
				out[i] = read_channel_intel(answers);
				x = 2 * out[i];
			}
		}`), "operations.divide=4000")
	out := r.buffer(2)
	r.task("ask", out).finish()
	equal(t, "the answers", fmt.Sprint(words(out)), "[100 5]")
}

func TestACountSeesWhatEarlierIterationsMoved(t *testing.T) {
	t.Parallel()
	program := text(`
		kernel void send(write_only pipe uint link, uint n) {
			for (uint i = 1; i <= n; i++) {
				while (get_pipe_num_packets(link) == get_pipe_max_packets(link));
				write_pipe(link, &i);
			}
		}
		kernel void add(read_only pipe uint link, global uint *sum, uint n) {
			for (uint i = 0; i < n; i++) {
				uint x = 0;
				while (get_pipe_num_packets(link) == 0);
				read_pipe(link, &x);
				*sum += x;
			}
		}`)
	for _, placement := range []string{"fifo", "memory"} {
		r := newRig(t, program)
		link, sum := must(r.NewPipe(host.PipeSpec{PacketBytes: 4, Packets: 2, Placement: placement})), r.buffer(1)
		r.task("send", link, number(100)).task("add", link, sum, number(100)).finish()
		equal(t, "the sum through "+placement, words(sum)[0], 5050)
	}
}
