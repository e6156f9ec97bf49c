package validation

import (
	"math/big"
	"math/bits"
	"slices"
	"testing"
)

func halves(v uint64) []uint32 { return []uint32{uint32(v), uint32(v >> 32)} }

func stir(v, rounds uint32) uint32 {
	for range 64 {
		v = (v^v>>7)*2654435761 + rounds
	}
	return v
}

func TestCodeThatBrokeOtherToolsFollowsArithmetic(t *testing.T) {
	w := loadCases(t, "traps.cl", "-cl-std=CL1.2")
	cases := formulas{
		"sum_of_squares": func(w item) []uint32 {
			n := int64(w.in(0) >> 9)
			sum := big.NewInt(n * (n - 1))
			sum.Mul(sum, big.NewInt(2*n-1)).Div(sum, big.NewInt(6))
			return halves(sum.Mod(sum, new(big.Int).Lsh(big.NewInt(1), 64)).Uint64())
		},
		"switch_on_two_bits": func(w item) []uint32 {
			out, way, v := make([]uint32, 4), w.in(0)&3, w.in(1)
			out[way] = []uint32{v + 1, v * 3, v >> 2, ^v}[way]
			return out
		},
		"rotates": func(w item) []uint32 {
			v, n := w.in(0), w.in(1)
			return slices.Concat([]uint32{bits.RotateLeft32(v, 5), bits.RotateLeft32(v, -int(n&31))},
				halves(bits.RotateLeft64(w.in64(2), int(n&63))),
				[]uint32{uint32(bits.RotateLeft8(uint8(v), 3)), v<<9 | n>>23})
		},
		"byte_swaps": func(w item) []uint32 {
			return append([]uint32{bits.ReverseBytes32(w.in(0)), uint32(bits.ReverseBytes16(uint16(w.in(1))))},
				halves(bits.ReverseBytes64(w.in64(2)))...)
		},
		"plain_inline_helper": func(w item) []uint32 { return []uint32{stir(w.in(0), 1) + stir(w.in(1), 2)} },
		"barrier_between_equal_tests": func(w item) []uint32 {
			if w.lid() != 0 {
				return nil
			}
			return []uint32{1, w.group()[caseGroup-1]}
		},
	}
	eachClangAndMachine(t, func(t *testing.T, g machine) { g.simulate(t, w).follows(t, cases) })
}

func TestPipesCarryAGroupsReservationAndARally(t *testing.T) {
	const groups, width, rallies = 5, 100, 50
	ids := make([]uint32, groups*width)
	for i := range ids {
		ids[i] = uint32(i)
	}
	var ball uint32
	for range rallies {
		ball = (ball + 1) * 3
	}
	w := load(t, "testdata/pipes.yaml", "")
	eachClangAndMachine(t, func(t *testing.T, g machine) {
		r := g.simulate(t, w)
		r.holds(t, "marks", slices.Repeat([]uint32{1 + 2 + 4}, groups), exact)
		r.holds(t, "ids", ids, exact)
		r.holds(t, "ball", []uint32{ball}, exact)
	})
}
