package cpu

import (
	"slices"

	"clsim/internal/opencl/exec"
	"clsim/internal/opencl/ir"
)

// firstSegment is a block's first, or past the last for a block after the last.
func (c *compiler) firstSegment(b *ir.Block) int { return c.segmentFrom(b.Index) }

func (c *compiler) segmentFrom(block int) int {
	i, _ := slices.BinarySearchFunc(c.program.Segments, block, func(s exec.Segment, block int) int { return s.Block.Index - block })
	return i
}

func (c *compiler) lastSegment(b *ir.Block) int { return c.segmentFrom(b.Index+1) - 1 }

// findLives works out between which segments each value is needed.
func (c *compiler) findLives() {
	n, segments := c.program.Kernel.NumValues, c.program.Segments
	c.born, c.dies, c.escapes = make([]int, n), make([]int, n), make([]bool, n)
	values := func(s *exec.Segment) []*ir.Value {
		if s.At == nil {
			return s.Values
		}
		return append(slices.Clip(s.Values), s.At)
	}
	for i := range segments {
		for _, v := range values(&segments[i]) {
			c.born[v.ID] = i
		}
	}
	for i := range segments {
		s := &segments[i]
		for _, v := range values(s) {
			for which, arg := range v.Args {
				if v.Op == ir.OpPhi {
					c.use(arg, c.lastSegment(v.Block.Preds[which]))
					c.escapes[arg.ID] = true
				} else {
					c.use(arg, i)
				}
			}
		}
		if s.Stop == exec.BlockEnd && s.Block.Cond != nil {
			c.use(s.Block.Cond, i)
		}
	}
}

func (c *compiler) use(v *ir.Value, segment int) {
	c.escapes[v.ID] = c.escapes[v.ID] || segment != c.born[v.ID]
	for l := c.program.Segments[segment].Block.Loop; l != nil && !l.Contains(v.Block); l = l.Parent {
		segment = c.lastSegment(l.Latch)
	}
	c.dies[v.ID] = max(c.dies[v.ID], segment)
}

func (c *compiler) isForgotten(v *ir.Value) bool {
	born := c.born[v.ID]
	return c.params.ForgetsAtBarriers &&
		slices.ContainsFunc(c.program.Segments[born:max(born, c.dies[v.ID])], func(s exec.Segment) bool { return s.Stop == exec.Barrier })
}

// reload begins the segment after a barrier. Each side of a barrier is its own loop over the
// work-items, so their own values cross it through memory, unless they follow from their ids.
func (c *compiler) reload(barrier int) {
	pos := c.program.Segments[barrier].At.Pos
	for id, s := range c.strides {
		if c.born[id] > barrier || c.dies[id] <= barrier {
			continue
		}
		c.plan.reloads = append(c.plan.reloads, int32(id))
		if s == irregular {
			c.operate(pos, c.then(c.then(cost{}, store, 1), load, 1))
		}
	}
}
