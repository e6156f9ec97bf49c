package host

import (
	"encoding/binary"
	"errors"
	"strings"
	"sync"
	"testing"

	"clsim/configs"
	"clsim/mem"
)

var kernels = sync.OnceValues(func() (*Program, error) {
	return Build(Source{Dir: "testdata", Files: []File{{Name: "kernels.cl"}}, Options: "-cl-std=CL2.0"})
})

// A rig is an R9 Nano cut down to 2 compute units, which hold 80 wavefronts of 64 work-items.
type rig struct {
	*Machine
	t testing.TB
}

func newRig(t testing.TB, options Options, settings ...string) *rig {
	t.Helper()
	var parsed []configs.Setting
	for _, s := range append([]string{"devices.gpu.compute_units=2"}, settings...) {
		key, value, _ := strings.Cut(s, "=")
		parsed = append(parsed, configs.Setting{Key: key, Value: value})
	}
	r := &rig{t: t}
	hw, err := configs.Load("r9nano", parsed...)
	r.must(err)
	r.Machine, err = NewMachine(hw, options)
	r.must(err)
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) kernel(name string) *Kernel {
	r.t.Helper()
	p, err := kernels()
	r.must(err)
	k, err := p.Kernel(name)
	r.must(err)
	return k
}

func (r *rig) buffer(words int) *Buffer {
	r.t.Helper()
	b, err := r.NewBuffer("data", mem.Bytes(4*words))
	r.must(err)
	return b
}

func (r *rig) pipe(name string, packets int) *Pipe {
	r.t.Helper()
	p, err := r.NewPipe(PipeSpec{Name: name, PacketBytes: 4, Packets: packets})
	r.must(err)
	return p
}

func (r *rig) queue() *Queue {
	r.t.Helper()
	q, err := r.NewQueue("")
	r.must(err)
	return q
}

// launch has work-groups of one wavefront.
func (r *rig) launch(kernel string, items int, args ...Arg) Launch {
	r.t.Helper()
	return Launch{Kernel: r.kernel(kernel), Global: []int{items}, Local: []int{min(items, 64)}, Args: args}
}

func (r *rig) enqueue(q *Queue, l Launch) *Event {
	r.t.Helper()
	e, err := q.Enqueue(l)
	r.must(err)
	return e
}

// start puts a launch on a queue of its own.
func (r *rig) start(kernel string, items int, args ...Arg) *Event {
	r.t.Helper()
	return r.enqueue(r.queue(), r.launch(kernel, items, args...))
}

func (r *rig) finish() *Result {
	r.t.Helper()
	r.must(r.Finish(r.t.Context()))
	return r.Result()
}

// fail runs the machine to a failure whose report has the phrases, and gives the report.
func (r *rig) fail(status Status, phrases ...string) string {
	r.t.Helper()
	err := r.Finish(r.t.Context())
	failure, ok := errors.AsType[*Failure](err)
	if !ok || failure.Status != status {
		r.t.Fatalf("want %s, got %v", status, err)
	}
	r.t.Log(failure.Message)
	says(r.t, err, phrases...)
	if result := r.Result(); result.Summary.Status != status || result.Message != failure.Message {
		r.t.Errorf("the result has status %s and message %q", result.Summary.Status, result.Message)
	}
	return failure.Message
}

func says(t testing.TB, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("want %q in: %v", phrase, err)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func uintArg(n uint32) Value { return binary.LittleEndian.AppendUint32(nil, n) }

func word(b *Buffer, i int) uint32 { return binary.LittleEndian.Uint32(b.Bytes()[4*i:]) }
