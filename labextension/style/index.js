import './parts.css';
import './panel.css';
import './notebook.css';
