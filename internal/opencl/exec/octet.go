package exec

import "unsafe"

// The rows of a tile or a matrix give each eight lanes words that follow each other, or one word.

// octets say how each eight lanes of a pattern's words lie.
type octets struct {
	known, regular bool
	rows, shared   uint8 // a bit for each; one with neither has no active lane
}

func (p *pattern) findOctets() {
	p.octets = octets{known: true}
	for i := range maxLanes / 8 {
		active, offsets := uint8(p.mask>>(8*i)), p.offsets[8*i:][:8]
		if active == 0 {
			continue
		}
		step := offsets[1] - offsets[0]
		for lane, offset := range offsets {
			if active != 0xff || offset != offsets[0]+int32(lane)*step || step != 0 && step != wordBytes {
				return
			}
		}
		if step == 0 {
			p.shared |= 1 << i
		} else {
			p.rows |= 1 << i
		}
	}
	p.regular = true
}

type octet = struct{ low, high [2]uint64 }

func (p *pattern) octetAt(data unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(data, p.offsets[i*8%maxLanes])
}

func (p *pattern) gatherOctets(dst, data unsafe.Pointer) {
	for rest := uint64(p.rows); rest != 0; rest &= rest - 1 {
		i := firstLane(rest)
		to, from := (*octet)(unsafe.Add(dst, 32*i)), (*octet)(p.octetAt(data, i))
		to.low = from.low
		to.high = from.high
	}
	for rest := uint64(p.shared); rest != 0; rest &= rest - 1 {
		i := firstLane(rest)
		to, two := (*octet)(unsafe.Add(dst, 32*i)), uint64(*(*uint32)(p.octetAt(data, i)))*(1<<32+1)
		to.low[0], to.low[1], to.high[0], to.high[1] = two, two, two, two
	}
}

// scatterOctets is for a pattern with none shared.
func (p *pattern) scatterOctets(data, src unsafe.Pointer) {
	for rest := uint64(p.rows); rest != 0; rest &= rest - 1 {
		i := firstLane(rest)
		to, from := (*octet)(p.octetAt(data, i)), (*octet)(unsafe.Add(src, 32*i))
		to.low = from.low
		to.high = from.high
	}
}
