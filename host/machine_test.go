package host

import (
	"encoding/json"
	"slices"
	"testing"

	"clsim/arch/gpu"
	"clsim/configs"
)

func gpuOf(hw *configs.Hardware) *gpu.Params { return hw.Devices[0].Params.(*gpu.Params) }

func TestHardwareThatACallerHasBrokenIsRefused(t *testing.T) {
	for want, change := range map[string]func(*configs.Hardware){
		"no device":                 func(hw *configs.Hardware) { hw.Devices = nil },
		"device gpu: compute_units": func(hw *configs.Hardware) { gpuOf(hw).ComputeUnits = 0 },
		"cache l2: ways":            func(hw *configs.Hardware) { hw.Caches[1].Params.Ways = 0 },
		"memory main: channels":     func(hw *configs.Hardware) { hw.Memories[0].Params.Channels = 0 },
		"do not lead to a memory":   func(hw *configs.Hardware) { hw.Caches[1].Next = "l1" },
	} {
		hw := newRig(t, Options{}).hardware
		change(hw)
		_, err := NewMachine(hw, Options{})
		says(t, err, want)
	}
}

func TestWhatDoesNotFitOrExistIsRefusedByName(t *testing.T) {
	r := newRig(t, Options{}, "memories.main.size=16MiB")
	r.buffer(3 << 20)
	_, err := r.NewBuffer("big", 5<<20)
	says(t, err, "buffer big needs 5 MiB but only 4 MiB of the machine's 16 MiB")
	_, err = r.NewBuffer("huge", 1<<60)
	says(t, err, "buffer huge", "4,294,967,295")
	_, err = r.NewBuffer("empty", 0)
	says(t, err, "buffer empty has 0 bytes")
	_, err = r.NewPipe(PipeSpec{Name: "long", PacketBytes: 4, Packets: 2 << 20})
	says(t, err, "pipe long needs 8 MiB")
	_, err = r.NewPipe(PipeSpec{Name: "link", PacketBytes: 4, Packets: -1})
	says(t, err, "pipe link: packets")
	_, err = r.NewPipe(PipeSpec{Name: r.pipe("link", 1).spec.Name, PacketBytes: 4, Packets: 1})
	says(t, err, "already a pipe named link")
	_, err = r.NewQueue("cpu")
	says(t, err, `no device "cpu"`, "gpu")
	_, err = r.kernel("add").program.Kernel("consmue")
	says(t, err, `no kernel "consmue"`, "consume")
}

func TestAPipesProtocolIsTheHardwaresOrElseFollowsFromOverlap(t *testing.T) {
	for setting, want := range map[string]string{
		"devices.gpu.concurrent_kernels=2": "streaming", "devices.gpu.concurrent_kernels=1": "amd", "pipes.protocol=intel": "intel",
	} {
		r := newRig(t, Options{}, setting)
		r.pipe("", 1)
		equal(t, "the protocol with "+setting, r.Result().Pipes["0"].Protocol, want)
	}
}

func TestParamsSayWhatAKernelTakes(t *testing.T) {
	r := newRig(t, Options{})
	var kinds []ParamKind
	for _, p := range slices.Concat(r.kernel("forward").Params(), r.kernel("scratch").Params()) {
		kinds = append(kinds, p.Kind)
	}
	equal(t, "the kinds", [4]ParamKind(kinds), [4]ParamKind{ReadPipeParam, WritePipeParam, LocalParam, BufferParam})
	equal(t, "a value", r.kernel("add").Params()[1],
		Param{Name: "amount", TypeName: "uint", Kind: ValueParam, Size: 4, Element: "uint", Count: 1})
}

func TestEachMachineHasItsOwnProgramVariablesWhichOutliveALaunch(t *testing.T) {
	for range 2 {
		r := newRig(t, Options{})
		out, q := r.buffer(1), r.queue()
		r.enqueue(q, r.launch("bump", 1, out))
		r.enqueue(q, r.launch("bump", 1, out))
		r.finish()
		equal(t, "40 bumped twice through a pointer", word(out, 0), 42)
	}
}

func TestMachinesThatShareAProgramAndRunAtOnceGiveTheSameResult(t *testing.T) {
	results := make(chan string)
	for range 3 {
		r := newRig(t, Options{})
		link := r.pipe("link", 32)
		r.start("produce", 1024, link)
		r.start("consume", 1024, link, r.buffer(1))
		go func() {
			err := r.Finish(t.Context())
			text, marshalErr := json.Marshal(r.Result())
			if err != nil || marshalErr != nil {
				t.Error(err, marshalErr)
			}
			results <- string(text)
		}()
	}
	first := <-results
	equal(t, "the second result", <-results, first)
	equal(t, "the third result", <-results, first)
}
