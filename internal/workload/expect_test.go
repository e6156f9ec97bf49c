package workload

import (
	"strings"
	"testing"
)

func TestAnExpectationNamesTheFirstDifferenceAndCountsThem(t *testing.T) {
	inFolder(t, "k.cl", "", "d.csv", "3,1,2")
	for expect, want := range map[string]string{
		"n: {values: [1, 2]}":                                 "",
		"n: {values: [1, 5, 6]}":                              "n[1] is 2 but should be 5; 2 of 3 elements differ",
		"n: {file: d.csv}":                                    "n[0] is 1 but should be 3; 3 of 3 elements differ",
		"n: {file: d.csv, unordered: true}":                   "",
		"n: {values: [2, 1, 1], unordered: true}":             "after sorting, n[1] is 2 but should be 1; 2 of 3 elements differ",
		"n: {values: [2, 1, 4], abs: 1}":                      "",
		"n: {same_as: x, count: 1}":                           "",
		"n: {same_as: x, count: 2}":                           "n[1] is 2 but should be 0.1, as in x; 1 of 2 elements differ",
		"x: {values: [1, 0.1, nan, inf, -0.0]}":               "",
		"x: {values: [0, nan, inf, 0.1, 1], unordered: true}": "",
		"x: {values: [1.25, 0.12], rel: 0.2}":                 "",
		"x: {values: [0.8], rel: 0.2}":                        "x[0] is 1.0 but should be 0.8; 1 of 1 elements differ by more than abs 0 and rel 0.2",
		"x: {values: [inf, nan, 1, 1], abs: 9, rel: 9}":       "x[0] is 1.0 but should be +Inf; 4 of 4 elements differ by more than abs 9 and rel 9",
		"big: {values: [18446744073709551614]}":               "big[0] is 18446744073709551615 but should be 18446744073709551614; 1 of 1 elements differ",
	} {
		writeFile(t, "w.yaml", `
source: k.cl
launches: [{kernel: k}]
buffers:
  n: {type: int, values: [1, 2, 3]}
  x: {type: float, values: [1, 0.1, nan, inf, 0]}
  big: {type: ulong, values: [18446744073709551615]}
expect: {`+expect+"}")
		w := load(t, "w.yaml")
		unmet := w.Unmet(func(name string) []byte {
			data := make([]byte, w.Buffer(name).Size())
			if err := w.Buffer(name).Fill(data); err != nil {
				t.Fatal(err)
			}
			return data
		})
		if got := strings.Join(unmet, "\n"); got != want {
			t.Errorf("%s:\n got %s\nwant %s", expect, got, want)
		}
	}
}
