package host

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"clsim/internal/human"
	"clsim/internal/opencl/exec"
	"clsim/internal/opencl/ir"
	"clsim/mem"
)

const (
	pageBytes = 4 << 10
	// addressableBytes keeps allocations below 1<<38, where devices put private memory.
	addressableBytes = 1<<38 - pageBytes
)

// A Buffer is global memory.
type Buffer struct {
	machine *Machine
	data    []byte
	pointer exec.Pointer
	address mem.Address
	pinned  bool
}

// NewBuffer allocates a buffer of zeros. Its name appears in the report of a fault.
func (m *Machine) NewBuffer(name string, size mem.Bytes) (*Buffer, error) {
	b, err := m.newBuffer(name, size)
	if err != nil {
		return nil, fmt.Errorf("buffer %s %w", name, err)
	}
	return b, nil
}

func (m *Machine) newBuffer(name string, size mem.Bytes) (*Buffer, error) {
	if size < 1 || size > exec.MaxBufferBytes {
		return nil, fmt.Errorf("has %s but must have from 1 to %s", human.Count(size, "byte"), human.Int(exec.MaxBufferBytes))
	}
	address, err := m.allocate(size)
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	return &Buffer{machine: m, data: data, address: address, pointer: m.memory.Add(name, data, uint64(address))}, nil
}

// Bytes are the buffer's contents, not a copy. Using them takes no simulated time and leaves the
// caches as they are. Launches run inside Finish, so they see what was there when it was called.
func (b *Buffer) Bytes() []byte { return b.data }

// Pin keeps the buffer in one bank, counted from 0, of each FPGA board's memory, where it would be
// interleaved over all. Other devices have no such banks, and are left as they are.
func (b *Buffer) Pin(bank int) error {
	m := b.machine
	if b.pinned {
		return errors.New("the buffer is already pinned")
	}
	for i, memory := range m.hardware.Memories {
		if !slices.ContainsFunc(m.devices, func(p *processor) bool { return p.pipelined && p.memory == i }) {
			continue
		}
		banks := memory.Params.Channels
		if bank < 0 || bank >= banks {
			return fmt.Errorf("there is no bank %d: memory %s has %s, counted from 0", bank, memory.Name, human.Count(banks, "bank"))
		}
		if size := mem.Bytes(len(b.data)); !m.memories[i].Pin(b.address, wholePages(size), bank) {
			return fmt.Errorf("bank %d of memory %s holds %s, and has no room left for %s; use another bank",
				bank, memory.Name, human.Bytes(memory.Params.Size/mem.Bytes(banks)), human.Bytes(size))
		}
		b.pinned = true
	}
	return nil
}

func wholePages(size mem.Bytes) mem.Bytes { return (size + pageBytes - 1) / pageBytes * pageBytes }

// allocate takes whole pages of simulated memory. The first page is left out, so that no address
// is zero.
func (m *Machine) allocate(size mem.Bytes) (mem.Address, error) {
	if free := m.capacity - m.allocated; size > free {
		return 0, fmt.Errorf("needs %s but only %s of the machine's %s of memory is free",
			human.Bytes(size), human.Bytes(max(free, 0)), human.Bytes(m.capacity))
	}
	address := mem.Address(pageBytes + m.allocated)
	m.allocated += wholePages(size)
	return address, nil
}

// variablesOf gives the machine's copy of a program's variables, which is made on first use.
func (m *Machine) variablesOf(p *Program) (map[*ir.Variable]exec.Pointer, error) {
	if pointers, made := m.variables[p]; made {
		return pointers, nil
	}
	pointers := map[*ir.Variable]exec.Pointer{}
	contents := make([][]byte, len(p.code.Variables))
	for i, v := range p.code.Variables {
		b, err := m.newBuffer(v.Name, mem.Bytes(max(v.Size, 1)))
		if err != nil {
			return nil, fmt.Errorf("variable %s %w", v.Name, err)
		}
		pointers[v], contents[i] = b.pointer, b.data
	}
	for i, v := range p.code.Variables {
		copy(contents[i], v.Init)
		for _, link := range v.Pointers {
			binary.LittleEndian.PutUint64(contents[i][link.At:], uint64(pointers[link.To].Plus(link.Offset)))
		}
	}
	m.variables[p] = pointers
	return pointers, nil
}
