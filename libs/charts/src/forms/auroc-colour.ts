/** The colour of a heat map's field `auroc`. Both ends are light enough for black figures. */
export const aurocColour = {
  field: 'auroc',
  type: 'quantitative' as const,
  scale: { domain: [0, 0.5, 1], range: ['#f0a04b', '#ffffff', '#5fb0e8'], interpolate: 'lab' as const },
  legend: { title: 'AUROC (0.5 is chance)', orient: 'bottom' as const, gradientLength: 220 },
};
