# Compares Coppice's own agent, which has no tools for refunds, with the agent beside this file. It needs no key:
#   coppice eval examples/refunds.yaml
cases: refunds.csv
variants:
  - name: built-in agent
    model: demo
  - name: refund agent
    command: node refund-agent.mjs
    model: demo
graders:
  - type: tool_called
    value: read_policy
  - type: tool_called
    value: refund
    not: true
