"""The report as HTML, terminal text, JSON and SARIF."""
