version: 2
name: rooms
baseUrl: https://inn.example
params:
  city: San José
  nights: "2"
steps:
  - goto: /rooms/{{city}}?nights={{nights}}
  - fill: {role: textbox, name: Note}
    value: '{{nights}} nights in {{city}}, {{plain}}'
  - open: /
    context: host
