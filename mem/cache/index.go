package cache

import (
	"math"
	"math/bits"
)

// A place is where a line belongs. Sets are numbered over all banks, and the low bits of both
// numbers are the partition's.
type place struct {
	set, bank uint32
	// print is a short tag, never zero. It differs between the nearby lines of a set.
	print uint8
}

// in is the place that another partition has for a copy of the line.
func (p place) in(partition, mask uint32) place {
	return place{p.set&^mask | partition, p.bank&^mask | partition, p.print}
}

// An indexer deals consecutive lines to the banks, and each bank's lines to its sets.
type indexer struct {
	banks, sets   divisor // sets in one bank
	interleave    uint8   // the base-2 logarithm of the consecutive lines in one bank
	partitionBits uint8
	hashed        bool
}

func newIndexer(p *Params) indexer {
	return indexer{
		banks:         newDivisor(p.Banks),
		sets:          newDivisor(int(p.Size/p.Line) / p.Ways / p.Banks),
		interleave:    log2(p.Interleave / p.Line),
		partitionBits: log2(p.Partitions.Count),
		hashed:        p.Index == hashed,
	}
}

func (x *indexer) place(number uint64) place {
	var bank uint64
	if x.banks.n > 1 {
		shift := x.interleave & 63
		var round uint64
		round, bank = x.banks.divide(number >> shift)
		if x.hashed {
			bank = x.banks.rotate(bank, round)
		}
		number = round<<shift | number&(1<<shift-1)
	}
	round, set := x.sets.divide(number)
	if x.hashed {
		set = x.sets.rotate(set, round)
	}
	shift := x.partitionBits & 63
	return place{uint32(set*x.banks.n + bank), uint32(bank), uint8(round<<shift|bank&(1<<shift-1)) | 0x80}
}

// A divisor divides by multiplying. It is exact while the product of n and the dividend is
// below 2^64.
type divisor struct{ n, inverse uint64 }

func newDivisor(n int) divisor { return divisor{uint64(n), math.MaxUint64 / uint64(n)} }

func (d divisor) divide(x uint64) (quotient, remainder uint64) {
	quotient, _ = bits.Mul64(x+1, d.inverse)
	return quotient, x - quotient*d.n
}

// rotate moves a remainder round by a hash of its quotient. Like the XOR hashes of hardware,
// that scatters a stride and yet spreads a contiguous range evenly.
func (d divisor) rotate(remainder, quotient uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	h := quotient * golden
	by, _ := bits.Mul64((h^h>>32)*golden, d.n)
	sum := remainder + by
	return min(sum, sum-d.n) // the difference wraps round unless it is the one wanted
}
