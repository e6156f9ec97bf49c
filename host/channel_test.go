package host

import "testing"

const relay = `#pragma OPENCL EXTENSION cl_intel_channels : enable
channel uint there __attribute__((depth(3))), back;
__attribute__((max_global_work_dim(0), autorun)) kernel void echo(void) { write_channel_intel(back, 2 * read_channel_intel(there)); }
kernel void send(uint n) { write_channel_intel(there, n); }
kernel void receive(global uint *out) { *out = read_channel_intel(back); }
`

func TestChannelsAndAutorunKernelsOutliveAFinishAndBelongToOneProgram(t *testing.T) {
	r := newRig(t, Options{})
	var programs [2]*Program
	start := func(p *Program, name string, arg Arg) {
		k, err := p.Kernel(name)
		r.must(err)
		r.enqueue(r.queue(), Launch{Kernel: k, Args: []Arg{arg}})
		r.finish()
	}
	for i := range programs {
		var err error
		programs[i], err = Build(Source{Files: []File{{Name: "relay.cl", Text: relay}}})
		r.must(err)
		start(programs[i], "send", uintArg(uint32(10+i)))
	}
	out := r.buffer(1)
	start(programs[1], "receive", out)
	equal(t, "the second program's echo", word(out, 0), 22)
	start(programs[0], "receive", out)
	equal(t, "the first program's echo", word(out, 0), 20)

	result := r.Result()
	equal(t, "the depth of the second program's channel", result.Pipes["there #2"].Packets, 3)
	equal(t, "the launches, with two autorun kernels", len(result.Launches), 6)
	_, err := programs[0].Kernel("echo")
	says(t, err, "is autorun")
}

func TestAFIFONeedsADeviceThatHasThem(t *testing.T) {
	_, err := newRig(t, Options{}, "devices.gpu.fifos=null").NewPipe(PipeSpec{PacketBytes: 4, Packets: 1, Placement: "fifo"})
	says(t, err, "device gpu has no FIFOs")
}
