import { LabIcon } from '@jupyterlab/ui-components';

/** Four nodes of a graph. Themes recolour the class `jp-icon3`. */
export const graphIcon = new LabIcon({
  name: 'tf-hybrid-nb:graph',
  svgstr: `<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">
    <path class="jp-icon3" fill="none" stroke="#616161" stroke-width="2" d="M5 5l7 7 7-7M12 12v8"/>
    <g class="jp-icon3" fill="#616161">
      <circle cx="5" cy="5" r="3"/><circle cx="19" cy="5" r="3"/>
      <circle cx="12" cy="12" r="3"/><circle cx="12" cy="20" r="3"/>
    </g>
  </svg>`,
});
