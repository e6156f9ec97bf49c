package report

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jedib0t/go-pretty/v6/text"
)

const (
	pageWidth = 100
	nameWidth = 16
)

// Escape spells out whatever a terminal would act on or hide, line feeds and tabs aside.
func Escape(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			b.WriteString(s[:size])
		} else {
			b.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		}
		s = s[size:]
	}
	return b.String()
}

// Message escapes a failure's report and fits its indented lines to the page. The first line stays
// whole, for those who search for it.
func Message(s string) string {
	lines := strings.Split(Escape(s), "\n")
	for i, line := range lines {
		body := strings.TrimLeft(line, " ")
		if indent := line[:len(line)-len(body)]; indent != "" {
			lines[i] = wrap(indent, strings.Fields(body))
		}
	}
	return strings.Join(lines, "\n")
}

func wrap(indent string, words []string) string {
	var lines []string
	line := indent
	for i, word := range words {
		switch {
		case i == 0:
			line += word
		case text.StringWidth(line)+1+text.StringWidth(word) > pageWidth:
			lines, line = append(lines, line), indent+"  "+word
		default:
			line += " " + word
		}
	}
	return strings.Join(append(lines, line), "\n")
}

// label makes a user's name one line of at most width columns. It drops the middle, since names
// often differ only at the end.
func label(name string, width int) string {
	name = strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(Escape(name))
	if text.StringWidth(name) <= width {
		return name
	}
	runes := []rune(name)
	for keep := min(width, len(runes)) - 1; ; keep-- {
		short := string(runes[:keep-keep/2]) + "…" + string(runes[len(runes)-keep/2:])
		if text.StringWidth(short) <= width {
			return short
		}
	}
}
