package exec

import (
	"encoding/binary"
	"slices"

	"clsim/internal/opencl/ir"
)

// A PipeRequest is a pipe call by some of a wavefront's lanes, with an element for each in every
// slice that the call uses. A sub-group's or work-group's call has one lane.
type PipeRequest struct {
	Arg     int // the kernel argument that is the pipe
	Numbers []uint32
	IDs     []uint64
	Packets []byte
	Results []uint64
}

type pipeState struct {
	PipeRequest
	serving, left uint64
}

// BeginPipe gives the pipe call at which the wavefront has stopped, or nil after a fault.
// The caller fills in its results and then calls EndPipe.
func (w *Wave) BeginPipe() *PipeRequest {
	if w.pipe == nil {
		w.pipe = new(pipeState)
	}
	p, in := w.pipe, &w.segment().last
	if p.left == 0 {
		if p.left = w.mask; in.value.Scope != ir.ScopeItem {
			p.left = 1
		}
	}
	handle := in.mem.operands[0]
	arg := w.frame.lane(handle, firstLane(p.left))
	if params := w.launch.Kernel.Params; arg >= uint64(len(params)) || params[arg].Kind < ir.ReadPipe {
		w.fail(firstLane(p.left), in.value.Pos, "calls a pipe function on something that is not a pipe")
		return nil
	}
	p.Arg, p.serving = int(arg), 0
	p.Numbers, p.IDs, p.Packets, p.Results = p.Numbers[:0], p.IDs[:0], p.Packets[:0], p.Results[:0]
	for mask := p.left; mask != 0; mask &= mask - 1 {
		if lane := firstLane(mask); w.frame.lane(handle, lane) == arg {
			p.serving |= 1 << lane
			p.addLane(w.frame, in, lane)
		}
	}
	p.left &^= p.serving
	return &p.PipeRequest
}

func (p *pipeState) addLane(f frame, in *instr, lane int) {
	args, call := in.mem.operands[1:], ir.PipeCall(in.value.Imm)
	p.Results = append(p.Results, 0)
	switch call {
	case ir.PipeReserveRead, ir.PipeReserveWrite:
		p.Numbers = append(p.Numbers, uint32(f.lane(args[0], lane)))
	case ir.PipeCommitRead, ir.PipeCommitWrite:
		p.IDs = append(p.IDs, f.lane(args[0], lane))
	case ir.PipeReadAt, ir.PipeWriteAt:
		p.IDs = append(p.IDs, f.lane(args[0], lane))
		p.Numbers = append(p.Numbers, uint32(f.lane(args[1], lane)))
		args = args[2:]
	}
	end := len(p.Packets) + in.mem.size
	switch call {
	case ir.PipeWrite, ir.PipeWriteAt:
		for _, r := range args {
			p.Packets = binary.LittleEndian.AppendUint32(p.Packets, uint32(f.lane(r, lane)))
		}
		p.Packets = p.Packets[:end]
	case ir.PipeRead, ir.PipeReadAt:
		p.Packets = slices.Grow(p.Packets, in.mem.size)[:end]
		clear(p.Packets[end-in.mem.size:])
	}
}

// EndPipe takes the results of the call. It reports false if other lanes, which name another
// pipe, have yet to make theirs.
func (w *Wave) EndPipe() bool {
	p, in := w.pipe, &w.segment().last
	callers := w.mask
	if in.value.Scope != ir.ScopeItem {
		callers = 1
	}
	for i, r := range in.mem.results {
		if r.cell == 0 {
			continue
		}
		for n, mask := 0, p.serving; mask != 0; n, mask = n+1, mask&(mask-1) {
			x := p.Results[n]
			if i > 0 {
				x = packetWord(p.Packets[n*in.mem.size:][:in.mem.size], i-1)
			}
			if r.size == 4 {
				x = uint64(uint32(x))
			}
			w.frame.setResult(r, firstLane(mask), callers, x)
		}
	}
	if p.left != 0 {
		return false
	}
	w.resume()
	return true
}

func packetWord(packet []byte, i int) uint64 {
	rest := packet[i*wordBytes:]
	if len(rest) >= wordBytes {
		return uint64(binary.LittleEndian.Uint32(rest))
	}
	var word [wordBytes]byte
	copy(word[:], rest)
	return uint64(binary.LittleEndian.Uint32(word[:]))
}
