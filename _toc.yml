format: jb-book
root: chapters/index
parts:
  - caption: Opening
    chapters:
      - file: chapters/notation
      - file: chapters/teaching
  - caption: Lists
    numbered: true
    chapters:
      - file: chapters/definitions
      - file: chapters/chopping
      - file: chapters/parity
      - file: chapters/multilevel
      - file: chapters/networks
      - file: chapters/shortest_lists
      - file: chapters/long_lists
  - caption: Generalization
    numbered: true
    chapters:
      - file: chapters/trees
      - file: chapters/generalization
      - file: chapters/growth
      - file: chapters/vc_bounds
      - file: chapters/vc_dimension
      - file: chapters/plane
      - file: chapters/pac
      - file: chapters/margins
      - file: chapters/rademacher
  - caption: Practice
    numbered: true
    chapters:
      - file: chapters/learning
      - file: chapters/risk_scores
      - file: chapters/certificates
      - file: chapters/compression
      - file: chapters/your_data
  - caption: Appendix
    numbered: true
    chapters:
      - file: chapters/finer_points
      - file: chapters/growth_variants
      - file: chapters/margin_constants
      - file: chapters/certificate_details
  - caption: Reference
    chapters:
      - file: chapters/open_problems
      - file: chapters/claims
      - file: chapters/rerunning
      - file: chapters/reports
      - file: chapters/files
      - file: chapters/api
        sections:
          - file: chapters/api_learn
          - file: chapters/api_certificates
          - file: chapters/api_datasets
          - file: chapters/api_models
          - file: chapters/api_boolean
          - file: chapters/api_bounds
          - file: chapters/api_exact
          - file: chapters/api_experiments
          - file: chapters/api_plot
          - file: chapters/api_book
      - file: chapters/benchmarks
      - file: chapters/contributing
      - file: chapters/bibliography
      - file: chapters/terms
