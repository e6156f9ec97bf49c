package exec

// A quad is a vector of four words, such as a float4, which is the usual way to move much data.
type quad [4]uint32

type wordLanes = [maxLanes]uint32

// isQuad reports whether an access moves a quad, with a register for each of its words.
func (m *memoryOp) isQuad(registers []reg) bool {
	if m.bytes != wordBytes || m.size != 4*wordBytes || len(registers) != 4 {
		return false
	}
	return registers[0].size&registers[1].size&registers[2].size&registers[3].size == wordBytes
}

func (f frame) words(r reg) *wordLanes { return (*wordLanes)(f.spread(r)) }

// wordsOf gives a register's first lanes. If they share its value, that is put in spare.
func (f frame) wordsOf(r reg, spare []uint32) []uint32 {
	c := f.cell(r)
	if c.varying != 0 {
		return (*wordLanes)(f.at(c.at))[:len(spare)]
	}
	for i := range spare {
		spare[i] = uint32(c.bits)
	}
	return spare
}

func splitQuads(quads []quad, x, y, z, w *wordLanes) {
	_, _, _, _ = x[0], y[0], z[0], w[0]
	for i := range quads[:min(len(quads), maxLanes)] {
		q := &quads[i]
		x[i], y[i], z[i], w[i] = q[0], q[1], q[2], q[3]
	}
}

func joinQuads(quads []quad, x, y, z, w []uint32) {
	x, y, z, w = x[:len(quads)], y[:len(quads)], z[:len(quads)], w[:len(quads)]
	for i := range quads {
		q := &quads[i]
		q[0], q[1], q[2], q[3] = x[i], y[i], z[i], w[i]
	}
}
