package page

import (
	"io"

	"clsim/host"
	"clsim/internal/human"
)

// WriteRun writes a run's page. The result may have been decoded from its JSON.
func WriteRun(w io.Writer, r *host.Result) error {
	s := &r.Summary
	return write(w, document{
		Title: "Run", Lead: "The status is " + string(s.Status) + ".", Failure: r.Message, Warnings: r.Warnings,
		Facts: []fact{{"Time", human.Seconds(s.Seconds)}, {"Cycles", human.Int(s.Cycles)}, {"Last cache hit rate", rate(s.LLCReadHitRate)}},
	})
}
