{% macro counts(findings) -%}
tests="{{ findings|length }}" failures="{{ findings|selectattr('problem')|list|length }}" errors="{{ findings|selectattr('doubt')|list|length }}"
{%- endmacro -%}
<?xml version="1.0" encoding="UTF-8"?>
{%- if refusal is defined %}
<testsuites tests="1" failures="0" errors="1" name="harness compare">
  <testsuite tests="1" failures="0" errors="1" name="harness compare">
    <testcase classname="harness.run" name="the runs">
      <error message="not compared">{{ refusal|printable }}</error>
    </testcase>
  </testsuite>
{%- else %}
<testsuites {{ counts(gate.findings) }} name="harness compare">
{%- for run in gate.findings|map(attribute="run")|unique(case_sensitive=true) %}
{%- set findings = gate.findings|selectattr("run", "==", run)|list %}
  <testsuite {{ counts(findings) }} name="{{ name_of(gate, run)|printable }}">
  {%- if gate.smallest_visible %}
    <properties>
      <property name="smallest_visible_regression" value="{{ '%.4g'|format(gate.smallest_visible[0]) }}%" />
    </properties>
  {%- endif %}
  {%- for finding in findings %}
  {%- set text = (finding.problem or finding.doubt or "")|printable %}
  {%- set tag = "failure" if finding.problem else "error" %}
    <testcase classname="harness.{{ finding.kind }}" name="{{ finding.name|printable }}">
    {%- if text %}
      <{{ tag }} message="{{ text.partition('\n')[0] }}">{{ text }}</{{ tag }}>
    {% elif finding.remark %}
      <skipped message="{{ finding.remark|printable }}" />
    {% endif -%}
    </testcase>
  {%- endfor %}
  {%- if reach %}
    <system-out>{{ reach|printable }}</system-out>
  {%- endif %}
  </testsuite>
{%- endfor %}
{%- endif %}
</testsuites>

