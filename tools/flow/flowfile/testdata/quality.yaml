version: 2
steps:
  - goto: /
  - assert: page
    noErrors: true
    audit: serious
    vitals: {lcp: 2500, cls: 0, inp: 200.5}
    ignore: [color-contrast]
  - assert: {role: main}
    screenshot: flows/home.1.png
    maxChangedPixels: 400000
