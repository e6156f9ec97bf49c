package exec

import (
	"io"

	"clsim/internal/opencl/ir"
)

// MaxBufferBytes is the size of the largest buffer.
const MaxBufferBytes = 1<<32 - 1

// A Pointer is an address as kernels see it: an object's number and an offset into it.
type Pointer uint64

// Memory is the global memory of a machine.
type Memory struct{}

// NewMemory returns a memory with no buffers.
func NewMemory() *Memory { return &Memory{} }

// Add makes data a buffer, which the caches will see at the given address.
func (m *Memory) Add(name string, data []byte, address uint64) Pointer { return 0 }

// Plus is the pointer that many bytes further on.
func (p Pointer) Plus(bytes int64) Pointer { return p + Pointer(bytes) }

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
