package validation

import (
	"encoding/binary"
	"math"
	"os"
	"testing"

	"clsim/host"
)

func TestTheLanguageEqualsPoCLThroughEveryClang(t *testing.T) {
	for _, file := range []string{"types.cl", "memory.cl", "control.cl"} {
		t.Run(file, func(t *testing.T) {
			w := loadCases(t, file, "-cl-std=CL1.2")
			want := onPoCL(t, w)
			eachClangAndMachine(t, func(t *testing.T, g machine) { g.simulate(t, w).equals(t, want, exact) })
		})
	}
}

func TestRangesArgumentsAndPrintfEqualPoCL(t *testing.T) {
	w := load(t, "testdata/launches.yaml", "")
	want := onPoCL(t, w)
	if want.Printed == "" {
		t.Fatal("PoCL printed nothing")
	}
	eachClangAndMachine(t, func(t *testing.T, g machine) { g.simulate(t, w).equals(t, want, exact) })
}

func TestTheLastGroupOfAnUnevenRangeIsSmaller(t *testing.T) {
	var want []uint32
	for y := range uint32(17) {
		for x := range uint32(29) {
			width, height := min(12, 29-x/12*12), min(7, 17-y/7*7)
			want = append(want, x+5, y+1000, width, height, 12, 3, y%7*width+x%12, width*height)
		}
	}
	w := load(t, "testdata/uneven.yaml", "")
	eachMachine(t, func(t *testing.T, g machine) { g.simulate(t, w).holds(t, "out", want, exact) })
}

func TestEachWorkItemHasItsOwnCopyOfAStructArgument(t *testing.T) {
	const items = 70
	text, err := os.ReadFile("testdata/struct.cl")
	check(t, err)
	settings, err := binary.Append(nil, binary.LittleEndian, struct {
		Tag   int8
		_     [7]byte
		Big   int64
		Steps [3]int16
		_     int16
		Point [2]float32
	}{Tag: -1, Big: 1 << 40, Steps: [3]int16{1, 2, -3}, Point: [2]float32{0.5, 5000}})
	check(t, err)
	eachClangAndMachine(t, func(t *testing.T, g machine) {
		program, err := host.Build(host.Source{Files: []host.File{{Name: "struct.cl", Text: string(text)}}})
		check(t, err)
		kernel, err := program.Kernel("by_value")
		check(t, err)
		machine, err := host.NewMachine(g.hardware(t), host.Options{})
		check(t, err)
		out, err := machine.NewBuffer("out", 8*items)
		check(t, err)
		queue, err := machine.NewQueue("")
		check(t, err)
		_, err = queue.Enqueue(host.Launch{Kernel: kernel, Global: []int{items}, Args: []host.Arg{host.Value(settings), out}})
		check(t, err)
		check(t, machine.Finish(t.Context()))
		for i := range uint64(items) {
			want := -1 + 1<<40 + 1 + 20 - 300 + 5000 + i*[]uint64{1, 10, 100}[i%3]
			if got := binary.LittleEndian.Uint64(out.Bytes()[8*i:]); got != want {
				t.Fatalf("work-item %d has %d, want %d", i, got, want)
			}
		}
	})
}

func TestOpenCL2FollowsArithmetic(t *testing.T) {
	w := loadCases(t, "opencl2.cl", "-cl-std=CL2.0")
	eachClangAndMachine(t, func(t *testing.T, g machine) {
		g.simulate(t, w).follows(t, formulas{
			"generic_pointers": func(w item) []uint32 {
				cells, chosen := []uint32{10 + 1, 20, 30}, w.in(0)%3
				cells[chosen] += w.in(1)
				return []uint32{cells[2], cells[0], cells[1], 1 << chosen}
			},
			"program_variables_start_as_declared": func(w item) []uint32 {
				return []uint32{5 + w.in(0)&3, 7 + w.in(1)&1 + 9, 0}
			},
			"program_variables_outlast_a_launch": func(w item) []uint32 { return []uint32{w.at(caseItems - 1 - w.id).in(2)} },
			"c11_atomics":                        c11Atomics,
			"work_group_functions":               func(w item) []uint32 { return collectives(w.group(), w.lid(), 77) },
			"sub_group_functions": func(w item) []uint32 {
				id, lane := w.lid()/g.width, w.lid()%g.width
				members := w.group()[id*g.width : min((id+1)*g.width, caseGroup)]
				return append(collectives(members, lane, 3%g.width),
					uint32(id), uint32(lane), uint32(len(members)), uint32(g.width), uint32((caseGroup+g.width-1)/g.width))
			},
		})
	})
}

// group is the first word of each work-item in w's group.
func (w item) group() (firsts []uint32) {
	for lid := range caseGroup {
		firsts = append(firsts, w.at(w.id-w.lid()+lid).in(0))
	}
	return firsts
}

func c11Atomics(w item) []uint32 {
	sum, least, product, parity := uint32(0), int32(math.MaxInt32), uint32(1), uint32(0)
	for _, v := range w.group() {
		sum, least, product, parity = sum+v, min(least, int32(v)), product*(v|1), parity^v
	}
	return []uint32{sum, uint32(least), product, 1, parity, 38, 0, 0, 40, 40}
}

func collectives(members []uint32, me, speaker int) []uint32 {
	var sum uint64
	var sumSoFar, greatestBefore, bytesBefore, some uint32
	least, every := int32(math.MaxInt32), uint32(1)
	for i, v := range members {
		sum, least = sum+uint64(v), min(least, int32(v))
		if i <= me {
			sumSoFar += v
		}
		if i < me {
			greatestBefore, bytesBefore = max(greatestBefore, v), bytesBefore+v&0xff
		}
		switch v % 64 {
		case 0:
			some = 1
		case 1:
			every = 0
		}
	}
	return []uint32{uint32(sum), uint32(least), sumSoFar, greatestBefore, members[speaker], some, every, bytesBefore, uint32(sum >> 32)}
}
