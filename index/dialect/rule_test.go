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
		if result, err := extract.Read(t.Context(), "[error] "+sample); err != nil || len(result.Failures) != 1 {
			t.Errorf("%q is %d failures, want 1; error: %v", sample, len(result.Failures), err)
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
