// Package exec computes what a kernel does, a wavefront at a time, and knows nothing of time.
//
// A wavefront runs ahead of the timing model and leaves it a trace: the segments of code that it
// ran, and the memory that each touched. It stops where the outcome depends on when other
// work-groups act: at an atomic, a volatile access or a pipe call. The timing model performs
// those when it gets there. Running in long stretches keeps a work-group's registers in the
// host's cache, and gives the same values as any other order for a kernel without data races.
package exec

import (
	"io"

	"clsim/internal/opencl/ir"
)

// A Call is a kernel with its arguments and its range.
type Call struct {
	Kernel *ir.Kernel
	Args   []Arg
	Dims   int
	// Unused dimensions have size 1. Offset plus Global fits 32 bits. Local need not divide Global.
	Global, Local, Offset [3]int

	Memory    *Memory
	Variables map[*ir.Variable]Pointer // the program's Global and Constant variables, in Memory
	Output    io.Writer                // for printf
}

// An Arg is the value of an argument; which field counts depends on the parameter's kind.
// A pipe needs none: its value in the kernel is the argument's index.
type Arg struct {
	Bytes      []byte
	Buffer     Pointer // zero is null
	LocalBytes int
}

// GroupSize is the work-items in a full work-group.
func (c *Call) GroupSize() int { return c.Local[0] * c.Local[1] * c.Local[2] }

// Groups is the number of work-groups.
func (c *Call) Groups() int64 {
	return int64(c.groupsIn(0)) * int64(c.groupsIn(1)) * int64(c.groupsIn(2))
}

func (c *Call) groupsIn(dim int) int { return ceilDiv(c.Global[dim], c.Local[dim]) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
