package dialect_test

import (
	"testing"

	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/extract"
)

func TestEachRuleReadsItsSample(t *testing.T) {
	t.Parallel()
	for sample, matched := range dialect.Samples() {
		if !matched {
			t.Errorf("%q is not read by its rule", sample)
		}
		// Without a level, a line reaches its rule only by how it starts or by a word of trouble.
		for _, text := range []string{"[error] " + sample, sample} {
			if result, err := extract.Read(t.Context(), text); err != nil || len(result.Failures) != 1 {
				t.Errorf("%q is %d failures, want 1; error: %v", text, len(result.Failures), err)
			}
		}
	}
}

func TestEachRemarkReadsItsSample(t *testing.T) {
	t.Parallel()
	for sample, matched := range dialect.RemarkSamples() {
		if !matched {
			t.Errorf("%q is not read as its remark", sample)
		}
	}
}
