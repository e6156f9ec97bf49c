description: A Sobel filter in square tiles, on a strip of a 1920 x 1080 image
source: sobel.cl
options: -DTILE=${tile} -DWIDTH=${width} -DHEIGHT=${height}
params: {tile: 8, width: 1920, height: 40}
buffers:
  image: {type: uint, count: width * height, init: random}
  edges: {type: uint, count: width * height}
  wanted: {type: uint, count: width * height}
launches:
  - {kernel: sobel, global: [width, height], local: [tile, tile], args: [image, edges]}
  - {kernel: untiled, measure: false, global: [width, height], local: [width, 1], args: [image, wanted]}
expect:
  edges: {same_as: wanted}
