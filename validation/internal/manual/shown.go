package manual

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// margin lets a small change to a timing model leave the pages alone.
const margin = 0.05

var (
	number = regexp.MustCompile(`[<>]?\d[\d,]*(\.\d+)?`)
	rule   = regexp.MustCompile(`─+`)
)

// shape is a line without its numbers or the widths of its columns.
func shape(line string) string {
	return strings.Join(strings.Fields(rule.ReplaceAllString(number.ReplaceAllString(line, "0"), "─")), " ")
}

func near(shown, printed string) bool {
	return shape(shown) == shape(printed) && slices.EqualFunc(number.FindAllString(shown, -1), number.FindAllString(printed, -1), func(a, b string) bool {
		plain := strings.NewReplacer(",", "", "<", "", ">", "")
		x, _ := strconv.ParseFloat(plain.Replace(a), 64)
		y, _ := strconv.ParseFloat(plain.Replace(b), 64)
		return math.Abs(x-y) <= margin*x
	})
}

// Refresh looks for each shown line, in order, among the printed ones; a page may leave lines out.
// It gives the shown text with today's numbers, and the first line that is not near a printed one.
func Refresh(shown, printed string) (fresh, stale string) {
	rest := strings.Split(printed, "\n")
	for line := range strings.Lines(shown) {
		if line = strings.TrimSuffix(line, "\n"); line != "" && line != "..." {
			i := slices.IndexFunc(rest, func(other string) bool { return near(line, other) })
			if i < 0 {
				if i = slices.IndexFunc(rest, func(other string) bool { return shape(line) == shape(other) }); stale == "" {
					stale = line
				}
			}
			if i >= 0 {
				line, rest = rest[i], rest[i+1:]
			}
		}
		fresh += line + "\n"
	}
	return fresh, stale
}
